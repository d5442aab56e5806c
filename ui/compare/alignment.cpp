#include "ui/compare/alignment.h"

#include "model/base/text.h"

namespace leaseline::ui {

using report::Comparison;

QString Alignment::name() const
{
    return kind == Kind::Start           ? "the start"
           : kind == Kind::FirstFailover ? "the first failover"
                                         : "the phase \"" + phase + '"';
}

std::optional<Instant> Alignment::momentOf(const Comparison::Run& run) const
{
    if (kind != Kind::Phase)
        return kind == Kind::Start ? run.range.from : run.firstFailover();
    const auto phases = run.timeline->phasesIn(run.range);
    const auto found = std::ranges::find(phases, phase, &Phase::name);
    return found != phases.end() ? std::optional(found->span.from) : std::nullopt;
}

std::vector<Alignment> alignmentsOf(const Comparison& comparison)
{
    std::vector<Alignment> all{{Alignment::Kind::Start}, {Alignment::Kind::FirstFailover}};
    for (const auto& each : comparison.summaryOf(0).phases) {
        if (const Alignment onPhase{Alignment::Kind::Phase, each.phase.name}; std::ranges::count(all, onPhase) == 0)
            all.push_back(onPhase);
    }
    std::erase_if(all, [&](const Alignment& each) {
        return std::ranges::any_of(comparison.runs(), [&](const Comparison::Run& run) { return !each.momentOf(run); });
    });
    return all;
}

Alignment usualAlignmentOf(const Comparison& comparison)
{
    const Alignment onFailover{Alignment::Kind::FirstFailover};
    return std::ranges::count(alignmentsOf(comparison), onFailover) > 0 ? onFailover : Alignment();
}

AlignedRuns::AlignedRuns(std::shared_ptr<const Comparison> comparison, Alignment alignment)
    : m_comparison(std::move(comparison))
    , m_alignment(std::move(alignment))
{
    Duration tail = 0s;
    for (const auto& run : m_comparison->runs()) {
        const Instant moment = m_moments.emplace_back(m_alignment.momentOf(run).value_or(run.range.from));
        m_lead = std::max(m_lead, moment - run.range.from);
        tail = std::max(tail, run.range.to - moment);
    }
    m_length = m_lead + tail;
}

QString AlignedRuns::offsetText(Instant time) const
{
    return (time < origin() ? "−" : "+") + formatDuration(std::chrono::abs(time - origin()));
}

Result<std::shared_ptr<const Comparison>> AlignedRuns::narrowedTo(Span range) const
{
    if (range == whole())
        return m_comparison;
    auto runs = m_comparison->runs();
    for (size_t index = 0; index < runs.size(); ++index) {
        auto& own = runs[index].range;
        own = {std::max(own.from, range.from + shiftOf(index)), std::min(own.to, range.to + shiftOf(index))};
        if (own.length() <= 0s)
            return Error{runs[index].name + " has nothing in this range. Show a wider one."};
    }
    return std::make_shared<const Comparison>(runs, m_comparison->baselineRuns());
}

} // namespace leaseline::ui
