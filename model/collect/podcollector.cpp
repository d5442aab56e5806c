#include "model/collect/podcollector.h"

namespace leaseline::collect {

namespace {

/// A pod that gets bound leaves this watch as DELETED with its old body. One that is really deleted has a
/// deletionTimestamp. The phase is not part of the selector, since a pod that fails would then look bound.
PodSighting sightingOf(const kube::Json& pod)
{
    using State = PodSighting::State;
    const auto metadata = pod["metadata"];
    const auto phase = pod["status"]["phase"].view();
    const auto scheduled = pod["status"]["conditions"].ofType("PodScheduled");
    State state = State::Waiting;
    if (metadata["deletionTimestamp"].exists() || phase == "Succeeded" || phase == "Failed")
        state = State::Over;
    else if (!pod["spec"]["schedulingGates"].items().empty())
        state = State::Gated;
    else if (scheduled["status"].view() == "False" && scheduled["reason"].view() == "Unschedulable")
        state = State::Unschedulable;
    const auto scheduler = pod["spec"]["schedulerName"];
    const bool isDefault = scheduler.view().empty() || scheduler.view() == "default-scheduler";
    return {std::string(metadata["uid"].view()), isDefault ? QStringLiteral("default-scheduler") : scheduler.text(),
            state};
}

} // namespace

PodCollector::PodCollector(const Context& context)
    : WatchCollector(context, Target::only(Source::Pods),
                     {.path = "/api/v1/pods",
                      .labelSelector = context.settings.podSelector,
                      .fieldSelector = "spec.nodeName=",
                      .fromCache = true,
                      .heartbeat = 10s,
                      .rights = kube::grantAdvice("list and watch", "pods") + " Or pass --no-pod-watch."})
{
    m_intervals.setTimerType(Qt::PreciseTimer);
    // Longer intervals would blur the 5 s steps of throughput, and lose more in a crash.
    m_intervals.setInterval(toTimeout(std::min<Duration>(context.settings.interval, 1s)));
    QObject::connect(&m_intervals, &QTimer::timeout, [this] { flush(); });
    QObject::connect(&context.clock, &RunClock::woke, &m_intervals, [this] {
        flush();
        m_intervals.stop();
    });
}

void PodCollector::flush()
{
    watch().catchUp();
    if (m_intervals.isActive())
        context().observe(m_ledger.cut(context().clock.now()));
}

void PodCollector::listed(const kube::Json& object)
{
    m_listed.push_back(sightingOf(object));
}

void PodCollector::listEnded()
{
    m_ledger.replace(std::exchange(m_listed, {}), context().clock.now());
    WatchCollector::alive();
    m_intervals.start();
    flush();
}

void PodCollector::changed(Change change, const kube::Json& object, bool replayed)
{
    const auto now = watch().arrival();
    if (change == Change::Deleted)
        m_ledger.remove(sightingOf(object), now, replayed);
    else
        m_ledger.update(sightingOf(object), now, replayed);
}

void PodCollector::alive()
{
    WatchCollector::alive();
    if (m_intervals.isActive())
        return;
    // Nothing was counted since the last interval, and that time is a gap, not a long quiet interval.
    m_ledger.cut(context().clock.now());
    m_intervals.start();
}

void PodCollector::failed(const kube::Failure& failure, Instant since)
{
    flush();
    m_intervals.stop();
    WatchCollector::failed(failure, since);
}

} // namespace leaseline::collect
