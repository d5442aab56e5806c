#include "tests/support/stories/generatedrun.h"

#include "model/collect/watch/creationlag.h"
#include "model/collect/watch/podledger.h"

#include <QRandomGenerator>

#include <cmath>

namespace leaseline::test {

namespace {

/// Tells of the failure when the hiding starts, and calls `list` when the source is in sight.
void addHiding(std::multimap<double, std::function<void(Story&)>>& steps, const View& view, const Target& target,
               const std::function<void(Story&, double)>& list)
{
    if (!view.hides(target.source, 0))
        steps.emplace(view.arrival(target.source, 0), [=](Story& story) { list(story, 0); });
    if (view.hidden != target.source)
        return;
    const bool isForGood = view.from == 0 && view.to > GeneratedRun::length;
    steps.emplace(view.from, [=](Story& story) {
        story.add(SourceFailed{target,
                               isForGood ? GapCause::Denied : GapCause::Unreachable,
                               "hidden",
                               {},
                               Story::instant(story.now()),
                               0,
                               !isForGood});
    });
    steps.emplace(view.to, [=](Story& story) { list(story, story.now()); });
}

} // namespace

GeneratedRun::GeneratedRun(quint32 seed)
    : m_fault(Fault(seed % 8))
{
    QRandomGenerator random(seed);
    m_faultTime = 20 + random.bounded(30.0);
    const double start = -100 - random.bounded(2.0);
    switch (m_fault) {
    case Fault::Kill: m_recovery = m_faultTime + 15 + random.bounded(4.0); break;
    case Fault::Release: m_recovery = m_faultTime + 0.5 + random.bounded(3.0); break;
    case Fault::LateRenewal: m_recovery = m_faultTime + 7; break;
    case Fault::Stall: m_recovery = m_faultTime + 25; break;
    default: break;
    }
    const bool changes = m_fault == Fault::Kill || m_fault == Fault::Release;
    const bool stops = changes || m_fault == Fault::KillForGood || m_fault == Fault::LateRenewal;
    elect(usualSchedulerLease, "a", 0, start, stops ? m_faultTime : length);
    if (m_fault == Fault::Release)
        m_writes.push_back(
            {m_faultTime, {usualSchedulerLease, {}, 1, Story::wall(m_faultTime), Story::wall(m_faultTime), 0}});
    if (changes || m_fault == Fault::LateRenewal)
        elect(usualSchedulerLease, changes ? "b" : "a", changes ? 1 : 0, m_recovery, length);
    elect(controllerManagerLease, "a", 0, -100 - random.bounded(2.0),
          m_fault == Fault::ControllerManagerDies ? m_faultTime : length);
    std::ranges::stable_sort(m_writes, {}, &Write::time);

    const double rate = 4 + random.bounded(12.0);
    double free = 0;
    for (double time = 4, end = 55 + random.bounded(25.0); time < end; time += random.bounded(2 / rate)) {
        free = std::max(free, time) + 0.005 + random.bounded(0.02);
        if (!canBind(free))
            free = m_recovery + 0.05;
        m_pods.push_back({time, free});
    }
}

void GeneratedRun::elect(const QString& lease, const QString& host, qint64 transitions, double from, double to)
{
    const QString holder = host + "_5f0c1d2e-0000-4000-8000-000000000000";
    const auto acquired = Story::wall(transitions == 0 ? -200 : from);
    for (double time = from; time < to; time += 2.01)
        m_writes.push_back({time, {lease, holder, 15, acquired, Story::wall(time), transitions}});
}

bool GeneratedRun::canBind(double time) const
{
    return time < m_faultTime || time > m_recovery || m_fault == Fault::None || m_fault == Fault::LateRenewal
           || m_fault == Fault::HeldPod || m_fault == Fault::ControllerManagerDies;
}

std::optional<Scheduler> GeneratedRun::schedulerAt(const QString& host, double time) const
{
    const bool firstDies = m_fault == Fault::Kill || m_fault == Fault::KillForGood || m_fault == Fault::Release;
    if (host == u"a" && firstDies && time >= m_faultTime)
        return std::nullopt;
    Scheduler scheduler{.host = host, .leads = host == u"a" || (firstDies && time >= m_recovery), .cacheNodes = 1};
    for (const auto& pod : m_pods) {
        const bool isItsBind = (host == u"a") == (!firstDies || pod.bound < m_faultTime);
        scheduler.attempts[0] += pod.bound <= time && isItsBind ? 1 : 0;
        scheduler.cachePods += pod.bound <= time ? 1 : 0;
        scheduler.active += pod.created <= time && time < pod.bound ? 1 : 0;
    }
    scheduler.held = m_fault == Fault::HeldPod && time >= m_faultTime ? 1 : 0;
    return scheduler;
}

void GeneratedRun::addLeases(Steps& steps, const View& view) const
{
    const Target watch{Source::Leases, "kube-system"};
    addHiding(steps, view, watch, [this, watch](Story& story, double time) {
        std::map<QString, LeaseRecord> latest;
        for (const auto& write : m_writes) {
            if (write.time <= time)
                latest[write.record.name] = write.record;
        }
        story.add(LeasesSeen{
            .watch = watch.name, .complete = true, .leases = {latest.begin()->second, latest.rbegin()->second}});
    });
    for (const auto& [time, record] : m_writes) {
        if (time > 0 && !view.hides(Source::Leases, time))
            steps.emplace(view.arrival(Source::Leases, time), [watch, lease = record](Story& story) {
                story.add(LeasesSeen{.watch = watch.name, .leases = {lease}});
            });
    }
}

void GeneratedRun::addPods(Steps& steps, const View& view) const
{
    struct Collector {
        collect::PodLedger ledger;
        collect::CreationLag lag;
        std::optional<Duration> worstLag;
        std::optional<Duration> lastLag;
        bool isWatching = false;
    };
    const auto collector = std::make_shared<Collector>();
    auto pods = m_pods;
    if (m_fault == Fault::HeldPod)
        pods.push_back({m_faultTime});
    const auto seenPodOf = [count = m_pods.size()](size_t index) {
        return collect::SeenPod{.uid = collect::PodKey(std::to_string(index)),
                                .schedulerName = "default-scheduler",
                                .hasClaims = index == count};
    };
    addHiding(steps, view, Target::only(Source::Pods), [=](Story& story, double time) {
        collect::PodList listed;
        for (size_t index = 0; index < pods.size(); ++index) {
            if (pods[index].created <= time && time < pods[index].bound)
                listed.push_back(seenPodOf(index));
        }
        collector->ledger.replace(listed, Story::instant(story.now()));
        collector->isWatching = true;
        story.alive(Source::Pods);
    });
    for (size_t index = 0; index < pods.size(); ++index) {
        const auto pod = pods[index];
        if (!view.hides(Source::Pods, pod.created))
            steps.emplace(view.arrival(Source::Pods, pod.created), [=](Story& story) {
                const auto now = Story::instant(story.now());
                collector->lastLag =
                    collector->lag.add(Story::wall(std::floor(pod.created)),
                                       {now, Story::wall(story.now()), Story::wall(story.now() - 0.3)});
                collector->worstLag = std::max(collector->worstLag, collector->lastLag);
                collector->ledger.update(seenPodOf(index), now, false);
            });
        if (pod.bound < length && !view.hides(Source::Pods, pod.bound))
            steps.emplace(view.arrival(Source::Pods, pod.bound), [=](Story& story) {
                collector->ledger.remove(seenPodOf(index), Story::instant(story.now()), false);
            });
    }
    for (int second = 1; second <= int(length); ++second) {
        if (!view.hides(Source::Pods, second))
            steps.emplace(second, [=](Story& story) {
                auto interval = collector->ledger.cut(Story::instant(second));
                interval.worstLag = std::exchange(collector->worstLag, {});
                interval.lastLag = std::exchange(collector->lastLag, {});
                if (collector->isWatching)
                    story.add(interval);
            });
    }
}

void GeneratedRun::addScrapes(Steps& steps, const View& view, const QString& host) const
{
    for (double asked = 0; asked < length;) {
        const double answered = view.arrival(Source::Scheduler, asked);
        auto scheduler = schedulerAt(host, asked);
        const bool isHidden = view.hides(Source::Scheduler, asked);
        const bool isRefused = isHidden && view.from == 0 && view.to > length;
        steps.emplace(answered, [=](Story& story) mutable {
            if (scheduler && !isHidden) {
                scheduler->answersAfter = answered - asked;
                story.scrape(*scheduler);
                return;
            }
            story.add(SourceFailed{{Source::Scheduler, host},
                                   isRefused ? GapCause::Denied : GapCause::Unreachable,
                                   "no answer",
                                   {},
                                   Story::instant(asked),
                                   0,
                                   isHidden && !isRefused});
        });
        asked = std::max(asked + 1, std::ceil(answered));
    }
}

void GeneratedRun::addOthers(Steps& steps, const View& view)
{
    addHiding(steps, view, Target::only(Source::Nodes), [](Story& story, double) {
        story.add(NodesSeen{true, {{.name = "w-1", .ready = true}}});
    });
    addHiding(steps, view, Target::only(Source::Autoscalers),
              [](Story& story, double) { story.add(AutoscalersSeen{.complete = true}); });
    for (const auto source : {Source::ApiServer, Source::MetricsServer}) {
        addHiding(steps, view, Target::only(source), [](Story&, double) {});
        for (double asked = 0; asked < length; asked = std::ceil(view.arrival(source, asked))) {
            if (!view.hides(source, asked) && !view.hides(source, view.arrival(source, asked)))
                steps.emplace(view.arrival(source, asked), [=](Story& story) {
                    story.add(source == Source::ApiServer ? Fact(ApiProbed{Story::instant(asked)})
                                                          : UsageSampled{.reporting = 1, .missing = QStringList()});
                });
        }
    }
    for (const auto& [source, period] : {std::pair(Source::Leases, 5), {Source::Pods, 10}, {Source::Nodes, 30}}) {
        for (double due = period - 0.1; due < length; due += period) {
            const Target target = source == Source::Leases ? Target{source, "kube-system"} : Target::only(source);
            const double came = view.arrival(source, due);
            if (!view.hides(source, due) && !view.hides(source, came))
                steps.emplace(came, [=](Story& story) { story.add(SourceAlive{target, fromSeconds(came - due)}); });
        }
    }
}

std::unique_ptr<Story> GeneratedRun::record(const View& view) const
{
    auto story = std::make_unique<Story>();
    story->routes({"a", "b"});
    Steps steps;
    addLeases(steps, view);
    addPods(steps, view);
    for (const char* host : {"a", "b"})
        addScrapes(steps, view, host);
    addOthers(steps, view);
    for (auto step = steps.begin(); step != steps.upper_bound(length); ++step)
        step->second(story->at(std::max(step->first, story->now())));
    story->at(length).add(RunEnded{});
    return story;
}

} // namespace leaseline::test
