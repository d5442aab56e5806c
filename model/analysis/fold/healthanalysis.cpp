#include "model/analysis/fold/healthanalysis.h"

namespace leaseline::analysis {

void HealthAnalysis::answered(const Target& target, Instant time)
{
    auto& health = m_health[target];
    if (health.good().empty() && health.gaps().empty() && time > Instant(longestLagAllowed)
        && !m_timeline.run.imported) {
        if (const auto* info = catalog::infoOf(target.source); info != nullptr && info->countsEvents)
            health.failed({target, GapCause::Lagging, {Instant()}, Inference::SlowFirstList});
    }
    health.succeeded(time);
}

std::optional<Gap> HealthAnalysis::gapFor(const SourceFailed& failure, Instant time) const
{
    // While the API server is down or starting, its own errors stand in for the answers of everything behind it.
    constexpr Duration startingTime = 10s;
    const auto& api = m_timeline.healthOf(Source::ApiServer);
    const auto* open = m_timeline.healthOf(failure.target).openGap();
    const bool saysNothingOfTarget = failure.upstream || failure.status == 429 || failure.cause == GapCause::Timeout
                                     || failure.cause == GapCause::Unreachable
                                     || api.hadOutageAfter(time - startingTime);
    if (open != nullptr && open->cause == GapCause::NotExposed && saysNothingOfTarget)
        return std::nullopt;

    auto gap = Gap::of(failure);
    if (failure.target.source == Source::MetricsServer && failure.cause != GapCause::NotExposed
        && api.openGap() != nullptr && api.hadOutageAfter(time))
        gap.upstream = true;
    return gap;
}

void HealthAnalysis::slept(Span span)
{
    const auto recorder = Target::only(Source::Recorder);
    for (auto& [target, health] : m_health) {
        if (target != recorder)
            health.skip(span);
    }
    failed({recorder, GapCause::NotRecording, {span.from}, Inference::Asleep});
    close(recorder, span.to);
}

void HealthAnalysis::explain(const Gap& gap)
{
    m_health[gap.target].explain(gap);
    if (const auto whole = m_health.find(Target::whole(gap.target.source)); whole != m_health.end())
        whole->second.withdrawGaps(gap.span.from);
}

} // namespace leaseline::analysis
