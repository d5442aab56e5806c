#include "model/analysis/fold/healthanalysis.h"

namespace leaseline::analysis {

void HealthAnalysis::answered(const Target& target, Instant time)
{
    auto& health = m_health[target];
    if (health.isBlank() && time > Instant(longestLagAllowed) && !m_timeline.run.imported) {
        if (const auto* info = catalog::infoOf(target.source); info != nullptr && info->countsEvents)
            health.failed({target, GapCause::Lagging, {Instant()}, Inference::SlowFirstList});
    }
    health.succeeded(time);
}

bool HealthAnalysis::isHidden(const SourceFailed& failure) const
{
    const auto& target = failure.target;
    if (const auto* other = m_timeline.otherSchedulerOf(target))
        return other->mayBeHidden && m_timeline.healthOf(target).isBlank();
    if (target.scrapedComponent() == nullptr || !m_timeline.run.canDoWithout(target.source)
        || !m_timeline.healthOf(target).isBlank())
        return false;
    if (failure.upstream || failure.cause == GapCause::Denied || failure.cause == GapCause::NotExposed)
        return true;
    // A port that never answers may be closed by design. It is an outage if another replica answers by the same kind
    // of route.
    const auto& routes = m_timeline.component(target.source).routes;
    const auto own = std::ranges::find(routes, target.name, &ScrapeRoute::name);
    if (own == routes.end())
        return !m_timeline.hasSeen(target.source);
    return std::ranges::none_of(routes, [&](const ScrapeRoute& other) {
        return other.kind == own->kind && !m_timeline.healthOf({target.source, other.name}).good().empty();
    });
}

std::optional<Gap> HealthAnalysis::gapFor(const SourceFailed& failure, Instant time)
{
    if (isHidden(failure)) {
        m_health[failure.target].noteOutOfReach(Gap::of(failure));
        return std::nullopt;
    }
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
