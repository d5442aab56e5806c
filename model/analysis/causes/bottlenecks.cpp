#include "model/analysis/causes/bottlenecks.h"

#include "model/analysis/causes/stages.h"
#include "model/analysis/figures/objectives/startup.h"
#include "model/analysis/figures/proof/sight.h"

namespace leaseline::analysis {
namespace {

/// While the API or etcd is out, every stage after it seems slow. Only how fast the scheduler drains what has piled up
/// is a matter of its own.
bool isLeftByOutage(const Bottleneck& bottleneck, const std::vector<Incident>& incidents)
{
    using enum Bottleneck::Kind;
    if (bottleneck.kind == SchedulerClientLimit || bottleneck.kind == SchedulerAlgorithm
        || bottleneck.kind == ClusterFull)
        return false;
    return std::ranges::any_of(incidents, [&](const Incident& incident) {
        const bool isItsOwnStory = (incident.cause == Cause::EtcdSlow && bottleneck.kind == EtcdDisk)
                                   || (incident.cause == Cause::ApiServerOverloaded && bottleneck.kind == ApiFairness);
        if (!incident.disruption || isItsOwnStory)
            return false;
        // The API server's scrapes lie 10 s apart, and pods that were held up start a while later.
        const Span aftermath{incident.disruption->from - 10s, incident.disruption->to + 15s};
        return aftermath.overlap(bottleneck.span) * 2 > bottleneck.span.length();
    });
}

/// A kubelet's report is a write too, and a request holds its seat while it waits for etcd.
bool isLeftByDisk(const Bottleneck& bottleneck, const std::vector<Bottleneck>& all)
{
    using enum Bottleneck::Kind;
    return (bottleneck.kind == NodeStart || bottleneck.kind == ApiFairness)
           && std::ranges::any_of(all, [&](const Bottleneck& other) {
                  return other.kind == EtcdDisk && other.span.overlap(bottleneck.span) * 3 > bottleneck.span.length();
              });
}

std::vector<Bottleneck> stretchesIn(const Timeline& timeline, Span span)
{
    std::vector<Bottleneck> all;
    for (const auto find : {schedulerBottlenecksIn, requestBottlenecksIn, nodeBottlenecksIn})
        std::ranges::move(find(timeline, span), std::back_inserter(all));
    return all;
}

/// From the stretch's start until the backlog's peak. Nothing if the backlog was there already.
std::optional<double> arrivalRateOf(const Bottleneck& bottleneck, const Timeline& timeline)
{
    const auto intervals = endingIn(timeline.pods.intervals, bottleneck.span);
    const auto peak =
        std::ranges::max_element(intervals, {}, [](const PodInterval& each) { return each.backlog().waiting; });
    double created = 0;
    Duration length = 0s;
    for (auto interval = intervals.begin(); interval != peak; ++interval) {
        created += interval->timed ? timeline.podsOf(*interval).created : 0;
        length += interval->timed ? interval->span.length() : 0s;
    }
    const double rate = created / toSeconds(std::max<Duration>(length, 1s));
    return length >= 3s && rate > bottleneck.rate ? std::optional(rate) : std::nullopt;
}

} // namespace

std::vector<Bottleneck> bottlenecksIn(const Timeline& timeline, Span range, const std::vector<Incident>& incidents)
{
    // So that a stretch which the range cuts is still judged by its length.
    constexpr Duration margin = 1min;
    const Span around{range.from - margin, range.to + margin};
    const auto all = stretchesIn(timeline, around);
    const auto inside = range.from == Instant() && range.to >= timeline.end ? all : stretchesIn(timeline, range);

    std::vector<Bottleneck> found;
    for (auto each : all) {
        // A stretch is known only to a sample, so one that barely reaches into the range is its neighbour's.
        const bool isInRange =
            each.span.overlap(range) > std::min<Duration>({2s, range.length() / 2, each.span.length() / 2});
        if (!isInRange || isLeftByOutage(each, incidents) || isLeftByDisk(each, all))
            continue;
        // Its figures are those of its part in the range, if that is long enough to have any.
        const auto part = std::ranges::find_if(inside, [&](const Bottleneck& other) {
            return other.kind == each.kind && other.target == each.target && other.span.overlap(each.span) > 0s;
        });
        if (part != inside.end())
            each = *part;
        if (each.kind == Bottleneck::Kind::SchedulerClientLimit || each.kind == Bottleneck::Kind::SchedulerAlgorithm)
            each.arrivalRate = arrivalRateOf(each, timeline);
        found.push_back(std::move(each));
    }
    std::ranges::stable_sort(found, {}, [](const Bottleneck& each) { return each.span.from; });
    return found;
}

Proof proofOfBottlenecks(const Timeline& timeline, Span range, const QString& id)
{
    using enum Bottleneck::Kind;
    const auto isAsked = [&](std::initializer_list<Bottleneck::Kind> kinds) {
        return std::ranges::any_of(
            kinds, [&](auto kind) { return id.isEmpty() || id == QLatin1StringView(bottleneckIds.at(size_t(kind))); });
    };
    if (timeline.run.components.empty())
        return Proof::atLeast(Why::NotInRecording);
    Proof proof;
    if (isAsked({SchedulerClientLimit, SchedulerAlgorithm}))
        proof &= proofOfFindings(timeline, range, "metric-not-recorded");
    if (isAsked({ClusterFull}) || isAsked({NodeStart}))
        proof &= proofOfSight(timeline, Source::Pods, range);
    if (!timeline.run.podStartup && id == QLatin1StringView(bottleneckIds.at(size_t(NodeStart))))
        proof &= Proof::none(whyNoStartups(timeline));
    if (id == QLatin1StringView(bottleneckIds.at(size_t(ControllerClientLimit)))
        && timeline.family(metric::controllerLimiter).series.empty())
        proof &= Proof::none(Why::NotMeasured);
    for (const auto& [source, isNeeded] : {std::pair(Source::ControllerManager, isAsked({ControllerClientLimit})),
                                           {Source::ApiServer, isAsked({ApiFairness, AdmissionWebhook})},
                                           {Source::Etcd, isAsked({EtcdDisk})}}) {
        // As with findings, a component that was never in reach counts only against a requirement on its own
        // bottleneck.
        if (isNeeded && (!id.isEmpty() || timeline.hasSeen(source)))
            proof &= proofOfSight(timeline, source, range);
    }
    return proof;
}

} // namespace leaseline::analysis
