#include "model/collect/watch/podcollector.h"

namespace leaseline::collect {

namespace {

/// When a pod is bound, it stops matching the field selector, and the watch sends DELETED with the pod as it was
/// before. A pod that is really deleted differs by its deletionTimestamp. The selector leaves the phase out, because a
/// pod that fails would then also leave the watch and look bound.
SeenPod seenPodOf(const kube::Json& pod)
{
    using State = SeenPod::State;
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
    const bool hasClaims = pod["spec"]["resourceClaims"].at(0).exists()
                           || std::ranges::any_of(pod["spec"]["volumes"].items(), [](const kube::Json& volume) {
                                  return volume["persistentVolumeClaim"].exists() || volume["ephemeral"].exists();
                              });
    return {std::string(metadata["uid"].view()), isDefault ? QStringLiteral("default-scheduler") : scheduler.text(),
            state, hasClaims};
}

} // namespace

PodCollector::PodCollector(const Context& context)
    : WatchCollector(context, Target::only(Source::Pods),
                     {.path = "/api/v1/pods",
                      .labelSelector = context.settings.podSelector,
                      .fieldSelector = "spec.nodeName=",
                      .fromCache = true,
                      .heartbeat = 10s,
                      .rights = kube::grantAdvice("list and watch", "pods") + " Or pass --no-pod-watch.",
                      .versionPath = "/api/v1/namespaces/default/pods"})
{
    m_intervalTimer.setTimerType(Qt::PreciseTimer);
    // Longer intervals would blur the 5 s steps of throughput, and lose more in a crash.
    m_intervalTimer.setInterval(toTimeout(std::min<Duration>(context.settings.interval, 1s)));
    QObject::connect(&m_intervalTimer, &QTimer::timeout, [this] { flush(); });
    QObject::connect(&context.clock, &RunClock::woke, &m_intervalTimer, [this] {
        flush();
        m_intervalTimer.stop();
    });
}

void PodCollector::flush()
{
    if (!m_intervalTimer.isActive())
        return;
    auto interval = m_ledger.cut(context().clock.now());
    interval.worstLag = std::exchange(m_worstLag, {});
    interval.lastLag = std::exchange(m_lastLag, {});
    context().observe(std::move(interval));
}

void PodCollector::listed(const kube::Json& object)
{
    m_listed.push_back(seenPodOf(object));
}

void PodCollector::listEnded()
{
    m_ledger.replace(std::exchange(m_listed, {}), context().clock.now());
    m_intervalTimer.start();
    alive({});
    flush();
}

void PodCollector::changed(Change change, const kube::Json& object, bool replayed)
{
    const auto now = context().clock.now();
    const auto pod = seenPodOf(object);
    replayed = replayed || context().watches.isBuffered();
    if (change == Change::Deleted) {
        m_ledger.remove(pod, now, replayed);
        return;
    }
    // A replayed event is late because of a break that is already recorded as a gap, so it is no evidence of lag.
    if (!replayed && !m_ledger.knows(pod.uid))
        measureLag(object, now);
    m_ledger.update(pod, now, replayed);
}

void PodCollector::measureLag(const kube::Json& pod, Instant arrival)
{
    const auto created = parseRfc3339(pod["metadata"]["creationTimestamp"].text());
    if (!created)
        return;
    const auto lag = m_creationLag.add(*created, {arrival, context().clock.wall(), watch().serverTimeAt(arrival)});
    // An old pod also appears on the watch when it gets a label that matches the selector. Its age is not lag.
    if (!context().settings.podSelector.isEmpty() && lag > arrival - m_lastAliveAt + longestLagAllowed)
        return;
    m_lastLag = lag;
    m_worstLag = std::max(m_worstLag, m_lastLag);
}

void PodCollector::bufferingChanged()
{
    if (context().watches.isBuffered() && m_intervalTimer.isActive())
        alive({});
}

void PodCollector::alive(std::optional<Duration> lateness)
{
    if (context().watches.isBuffered())
        WatchCollector::fellBehind(
            {.detail = "a gateway before the API server buffers watches, so waits and rates can't be timed",
             .nextStep = "Turn its response buffering off (in nginx, proxy_buffering off), or connect to the API "
                         "server directly."},
            m_lastAliveAt);
    else
        WatchCollector::alive(lateness);
    m_lastAliveAt = context().clock.now();
    if (m_intervalTimer.isActive())
        return;
    // Nothing was counted since the last interval, and that time is a gap, not a long quiet interval.
    m_ledger.cut(context().clock.now());
    m_intervalTimer.start();
}

void PodCollector::failed(const kube::Failure& failure, Instant since)
{
    flush();
    m_intervalTimer.stop();
    WatchCollector::failed(failure, since);
}

void PodCollector::fellBehind(const kube::Failure& failure, Instant since)
{
    flush();
    m_intervalTimer.stop();
    WatchCollector::fellBehind(failure, since);
}

} // namespace leaseline::collect
