#include "model/analysis/figures/apiserver/apireadiness.h"

namespace leaseline::analysis {

namespace {

/// A replica whose first answer comes by this time counts from the start of the run, as it does for coverage.
constexpr Instant firstProbeDue{5s};

template <typename Items, typename SpanOf>
void addEdges(std::vector<Instant>& edges, const Items& items, SpanOf spanOf, Span range)
{
    auto item =
        std::ranges::upper_bound(items, range.from, {}, [&](const auto& each) { return std::invoke(spanOf, each).to; });
    for (; item != items.end() && std::invoke(spanOf, *item).from < range.to; ++item) {
        for (const Instant edge : {std::invoke(spanOf, *item).from, std::invoke(spanOf, *item).to})
            edges.push_back(std::clamp(edge, range.from, range.to));
    }
}

ApiReadiness readinessAt(const Timeline& timeline, Instant time)
{
    ApiReadiness all;
    const auto& state = timeline.component(Source::ApiServer);
    for (const auto& [name, process] : state.processes) {
        const auto& spans = process.readiness;
        const auto span = std::ranges::upper_bound(spans, time, {}, [](const auto& each) { return each.span.to; });
        if (span == spans.end() || span->span.from > std::max(time, firstProbeDue))
            continue;
        switch (span->readiness) {
        case Readiness::Ready: all.ready << name; break;
        case Readiness::NotReady: all.notReady << name; break;
        case Readiness::Silent: all.silent << name; break;
        case Readiness::Unseen:
            // One that has left the cluster is not missed.
            if (!span->span.isOpen() || std::ranges::count(state.routes, name, &ScrapeRoute::name) > 0)
                all.unseen << name;
            break;
        }
        all.failedChecks += span->failedChecks;
    }
    all.failedChecks.removeDuplicates();
    if (!all.ready.isEmpty() || !all.notReady.isEmpty() || !all.silent.isEmpty())
        return all;

    const auto& frontDoor = timeline.healthOf(Source::ApiServer);
    if (frontDoor.wasGoodAt(time))
        return {.isOfFrontDoor = true, .ready = {QString()}};
    // Any other status is that of a gateway or a refusal, and says nothing about readiness.
    if (const auto* gap = frontDoor.gapAt(time); gap != nullptr && gap->status == 500)
        return {.isOfFrontDoor = true, .notReady = {QString()}, .failedChecks = gap->reasons};
    return {};
}

} // namespace

std::vector<ApiReadiness> apiReadinessIn(const Timeline& timeline, Span range)
{
    range.to = std::min(range.to, timeline.end);
    if (range.from >= range.to)
        return {};
    std::vector edges{range.from, range.to};
    for (const auto& [name, process] : timeline.component(Source::ApiServer).processes)
        addEdges(edges, process.readiness, &ProcessHistory::ReadinessSpan::span, range);
    const auto& frontDoor = timeline.healthOf(Source::ApiServer);
    addEdges(edges, frontDoor.good(), std::identity(), range);
    addEdges(edges, frontDoor.gaps(), &Gap::span, range);
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());

    const auto stateOf = [](const ApiReadiness& each) {
        return std::tie(each.ready, each.notReady, each.silent, each.unseen, each.failedChecks);
    };
    std::vector<ApiReadiness> stretches;
    for (size_t index = 1; index < edges.size(); ++index) {
        auto next = readinessAt(timeline, edges[index - 1]);
        next.span = {edges[index - 1], edges[index]};
        if (!stretches.empty() && stretches.back().span.to == next.span.from
            && stateOf(stretches.back()) == stateOf(next))
            stretches.back().span.to = next.span.to;
        else if (!next.ready.isEmpty() || !next.notReady.isEmpty() || !next.silent.isEmpty())
            stretches.push_back(std::move(next));
    }
    return stretches;
}

} // namespace leaseline::analysis
