#include "model/report/causes/causenews.h"

#include "model/analysis/causes/incidents/incidents.h"
#include "model/report/causes/bottlenecktext.h"
#include "model/report/causes/incidenttext.h"

namespace leaseline::report {

std::vector<std::pair<Instant, QString>> CauseNews::take(const Timeline& timeline)
{
    if (timeline.end < m_lookedAt + 1s && !timeline.ended)
        return {};
    m_lookedAt = timeline.end;
    const Span recent{std::max(Instant(), timeline.end - 2min), timeline.end};
    std::erase_if(m_told, [&](const Told& told) { return told.span.to < recent.from - 1min; });
    std::vector<std::pair<Instant, QString>> lines;
    const auto add = [&](const char* kind, const Told& told, const FindingText& text) {
        if (tell(told))
            lines.emplace_back(told.span.from,
                               QString("%1 %2: %3 Next: %4").arg(kind, told.id, text.message, text.nextStep));
    };
    const auto incidents = analysis::incidentsIn(timeline, recent);
    for (const auto& each : incidents)
        add("Incident",
            {analysis::causeIds.at(size_t(each.cause)),
             each.target,
             {each.span.from, std::min(each.span.to, timeline.end)}},
            textOf(each, timeline));
    for (const auto& each : analysis::bottlenecksIn(timeline, recent, incidents))
        add("Bottleneck", {analysis::bottleneckIds.at(size_t(each.kind)), each.target, each.span}, textOf(each));
    return lines;
}

bool CauseNews::tell(Told now)
{
    const auto known = std::ranges::find_if(m_told, [&](const Told& told) {
        return told.id == now.id && told.target == now.target && told.span.touches(now.span);
    });
    if (known == m_told.end()) {
        m_told.push_back(std::move(now));
        return true;
    }
    known->span.to = std::max(known->span.to, now.span.to);
    return false;
}

} // namespace leaseline::report
