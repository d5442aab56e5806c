#include "model/analysis/causes/stages.h"

#include <set>

namespace leaseline::analysis {
namespace {

using DelayRun = std::vector<const Delay*>;
using enum Bottleneck::Kind;

/// The runs of each name apart.
template <typename Passes>
std::vector<DelayRun> runsByName(const History<Delay>& delays, Span span, Duration longestPause, Passes passes)
{
    const auto inSpan = endingIn(delays, span);
    std::set<QString> names;
    for (const auto& delay : inSpan)
        names.insert(delay.name);
    std::vector<DelayRun> runs;
    for (const auto& name : names)
        std::ranges::move(
            runsOf(inSpan, longestPause, [&](const Delay& each) { return each.name == name && passes(each); }),
            std::back_inserter(runs));
    return runs;
}

/// How many requests were at the stage at once, on average.
double occupancyOf(const Delay& delay)
{
    return delay.seconds / toSeconds(delay.span.length());
}

Bottleneck ofDelays(Bottleneck::Kind kind, const QString& target, const DelayRun& run)
{
    const Span span = spanOf(run);
    const double count = sumOf(run, &Delay::count);
    return {.kind = kind,
            .target = target,
            .span = span,
            .rate = count > 0 ? std::optional(count / toSeconds(span.length())) : std::nullopt,
            .meanSeconds = sumOf(run, &Delay::seconds) / std::max(1.0, count),
            .count = sumOf(run, &Delay::rejected)};
}

void addControllerLimits(std::vector<Bottleneck>& found, const Timeline& timeline, Span span)
{
    // A controller with one worker has at most one request waiting.
    const auto isAlwaysWaiting = [](const Delay& delay) { return occupancyOf(delay) >= 0.6; };
    std::vector<Bottleneck> limits;
    for (const auto& run : runsByName(timeline.delays.controllerLimiter, span,
                                      timeline.scrapeInterval(Source::ControllerManager) * 3 / 2, isAlwaysWaiting)) {
        auto limit = ofDelays(ControllerClientLimit, run.back()->replica, run);
        limit.rate = steadyRateOf(run, &Delay::count);
        limit.subject = run.back()->name;
        if (limit.span.length() >= 7s)
            limits.push_back(limit);
    }
    // All verbs of one controller share its limiter, so the one that waits most stands for the others.
    std::ranges::copy_if(limits, std::back_inserter(found), [&](const Bottleneck& limit) {
        return std::ranges::none_of(limits, [&](const Bottleneck& other) {
            return other.span.overlap(limit.span) * 2 > limit.span.length()
                   && *other.rate * other.meanSeconds > *limit.rate * limit.meanSeconds;
        });
    });
}

void addApiServerStages(std::vector<Bottleneck>& found, const Timeline& timeline, Span span)
{
    constexpr double slowSeconds = 0.1;
    const Duration pause = timeline.scrapeInterval(Source::ApiServer) / 2;
    const auto isSlow = [](const Delay& delay) { return delay.seconds >= slowSeconds * delay.count; };
    // So much waiting, in all, that a single slow request can't be all of it.
    const auto holdsUpWork = [](const DelayRun& run) {
        return sumOf(run, &Delay::count) >= 10
               && sumOf(run, &Delay::seconds) >= std::max(4.0, 0.3 * toSeconds(spanOf(run).length()));
    };
    for (const auto& run : runsByName(timeline.delays.fairness, span, pause, [&](const Delay& each) {
             return each.rejected > 0 || each.seconds >= slowSeconds / 2 * each.count;
         })) {
        if (sumOf(run, &Delay::rejected) >= 10
            || (holdsUpWork(run) && sumOf(run, &Delay::seconds) >= toSeconds(spanOf(run).length())))
            found.push_back(ofDelays(ApiFairness, run.back()->name, run));
    }
    for (const auto& run : runsByName(timeline.delays.webhooks, span, pause, isSlow)) {
        if (holdsUpWork(run))
            found.push_back(ofDelays(AdmissionWebhook, run.back()->name, run));
    }
}

/// A write waits for the leader's disk and for a majority's, so one slow follower holds nothing up.
void addEtcdDisks(std::vector<Bottleneck>& found, const Timeline& timeline, Span span)
{
    const auto isSyncingAllTheTime = [](const Delay& delay) {
        return occupancyOf(delay) >= 0.6 && delay.seconds >= 0.03 * delay.count;
    };
    const auto members = std::ssize(timeline.component(Source::Etcd).routes);
    for (const auto& run :
         runsByName(timeline.delays.etcdSyncs, span, 2 * timeline.scrapeInterval(Source::Etcd), isSyncingAllTheTime)) {
        auto disk = ofDelays(EtcdDisk, nameOf(Source::Etcd), run);
        std::map<QString, Duration> slowFor;
        for (const auto* delay : run)
            slowFor[delay->replica] += delay->span.length();
        QStringList slow;
        for (const auto& [member, length] : slowFor) {
            if (length >= std::max<Duration>(disk.span.length() / 2, 7s))
                slow << member;
        }
        const auto* term = timeline.etcd.leadership.termAt(disk.span.middle());
        if (slow.isEmpty() || (slow.size() * 2 <= members && (term == nullptr || !slow.contains(term->leader))))
            continue;
        disk.target = slow.size() == 1 && members > 1 ? slow.first() : disk.target;
        disk.subject = slow.join(", ");
        const auto pods = endingIn(timeline.pods.intervals, disk.span);
        const auto timed = runsOf(pods, disk.span.length(), [](const PodInterval& each) { return each.timed; });
        disk.rate = timed.empty() ? std::nullopt : std::optional(rateOf(timed.front(), &PodInterval::binds));
        found.push_back(disk);
    }
}

} // namespace

std::vector<Bottleneck> requestBottlenecksIn(const Timeline& timeline, Span span)
{
    std::vector<Bottleneck> found;
    addControllerLimits(found, timeline, span);
    addApiServerStages(found, timeline, span);
    addEtcdDisks(found, timeline, span);
    return found;
}

} // namespace leaseline::analysis
