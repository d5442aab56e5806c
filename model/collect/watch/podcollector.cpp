#include "model/collect/watch/podcollector.h"

namespace leaseline::collect {

namespace {

/// When a pod stops matching the field selector, the watch sends DELETED with the pod as it was before. A pod that is
/// really deleted differs by its deletionTimestamp. Both selectors keep failed pods, which would otherwise leave the
/// watch in the same way, and so look bound or started.
QString fieldSelectorFor(const Settings& settings)
{
    return settings.podStartup ? "status.phase!=Running,status.phase!=Succeeded" : "spec.nodeName=";
}

kube::WatchSpec podWatchFor(const Settings& settings)
{
    return {.path = "/api/v1/pods",
            .labelSelector = settings.podSelector,
            .fieldSelector = fieldSelectorFor(settings),
            .fromCache = true,
            .heartbeat = 10s,
            .rights = kube::grantAdvice("list and watch", "pods") + " Or pass --no-pod-watch.",
            .versionPath = "/api/v1/namespaces/default/pods"};
}

} // namespace

PodCollector::PodCollector(const Context& context)
    : WatchCollector(context, Target::only(Source::Pods), podWatchFor(context.settings))
{
    if (context.settings.podStartup)
        m_starts.emplace();
    m_intervalTimer.setTimerType(Qt::PreciseTimer);
    // Longer intervals would blur the 5 s steps of throughput, and lose more in a crash.
    m_intervalTimer.setInterval(toTimeout(std::min<Duration>(context.settings.interval, 1s)));
    QObject::connect(&m_intervalTimer, &QTimer::timeout, [this] {
        flush();
        // Not in `flush`, which also runs while the group goes through its watches, or inside the one that ends here.
        if (m_shedding && m_shedding->isNeedless(this->context().clock.now())) {
            m_shedding.reset();
            watch().reshape({});
        }
    });
    QObject::connect(&context.clock, &RunClock::woke, &m_intervalTimer, [this] {
        flush();
        m_intervalTimer.stop();
    });
}

void PodCollector::flush(bool isLast)
{
    if (!m_intervalTimer.isActive())
        return;
    const auto now = context().clock.now();
    auto interval = m_ledger.cut(now);
    if (m_starts)
        interval.starts = m_starts->cut(now);
    if (m_starts && context().settings.podNames && (isLast || now >= m_namesDue)) {
        interval.starts->named = m_starts->takeNames(now);
        m_namesDue = now + 30s;
    }
    interval.worstLag = std::exchange(m_worstLag, {});
    interval.lastLag = std::exchange(m_lastLag, {});
    interval.isShed = m_shedding != nullptr;
    context().observe(std::move(interval));
}

void PodCollector::overrun(double eventsPerSecond)
{
    if (!m_starts || m_shedding || context().watches.isBuffered())
        return;
    m_shedding = std::make_unique<SheddingWatch>(context(), watch(), *this, podWatchFor(context().settings),
                                                 m_busiestScheduler, eventsPerSecond);
    m_schedulerOfRows = m_shedding->schedulerName();
    m_expectsRows = true;
}

SeenPod PodCollector::seenPodOf(const kube::Json& object, Change change)
{
    auto pod = SeenPod::of(object, m_starts.has_value());
    if (m_rows.isEmpty() || !m_starts)
        return pod;
    if (!m_starts->knows(pod.uid))
        m_rows.recognize(change, pod);
    else if (change == Change::Deleted)
        m_rows.forget(pod);
    return pod;
}

void PodCollector::listBegan()
{
    m_listed.clear();
    m_shedding.reset();
}

void PodCollector::listed(const kube::Json& object)
{
    auto pod = seenPodOf(object, Change::Updated);
    // Equal names then share their memory.
    if (!m_listed.empty() && m_listed.back().schedulerName == pod.schedulerName)
        pod.schedulerName = m_listed.back().schedulerName;
    if (!pod.isMirror)
        m_listed.push_back(std::move(pod));
}

void PodCollector::listEnded()
{
    auto pods = std::exchange(m_listed, {});
    if (!m_rows.isEmpty())
        m_rows.keepOnly(pods);
    const auto now = context().clock.now();
    m_ledger.replace(pods, now);
    if (m_starts)
        m_starts->replace(std::move(pods), now);
    m_intervalTimer.start();
    alive({});
    flush();
}

void PodCollector::changed(Change change, const kube::Json& object, bool replayed)
{
    replayed = replayed || context().watches.isBuffered();
    if (object["kind"].view() == "Table") {
        takeRow(change, object, replayed);
        return;
    }
    auto pod = seenPodOf(object, change);
    if (m_schedulersLead == 0)
        m_busiestScheduler = pod.schedulerName;
    m_schedulersLead = std::min(m_schedulersLead + (pod.schedulerName == m_busiestScheduler ? 1 : -1), 100);
    // A replayed event is late because of a break that is already recorded as a gap, so it is no evidence of lag.
    if (take(change, std::move(pod), replayed) && !replayed)
        measureLag(object, context().clock.now());
}

void PodCollector::takeRow(Change change, const kube::Json& table, bool replayed)
{
    if (!m_starts)
        return;
    if (std::exchange(m_expectsRows, false))
        m_starts->visit(std::bind_front(&PodRows::expect, &m_rows));
    if (m_shedding)
        m_shedding->noteRow();
    auto pod = m_rows.read(change, table, m_schedulerOfRows);
    // The ledgers have a new pod only after its row, and one that leaves only before.
    if (pod && change == Change::Added)
        take(change, *pod, replayed);
    m_starts->confuse(m_rows.namesakes());
    m_ledger.confuse(m_rows.namesakes());
    if (pod && change != Change::Added)
        take(change, *pod, replayed);
}

bool PodCollector::take(Change change, SeenPod pod, bool replayed)
{
    const auto now = context().clock.now();
    if (change == Change::Deleted) {
        if (m_starts) {
            m_starts->remove(pod, now, replayed);
            // A bind keeps a pod on this watch, so one that leaves without a node was not bound.
            pod.state = SeenPod::State::Over;
        }
        m_ledger.remove(pod, now, replayed);
        return false;
    }
    const bool isNew = m_starts ? m_starts->update(pod, now, replayed) : !m_ledger.knows(pod.uid);
    pod.hasNode ? m_ledger.remove(pod, now, replayed) : m_ledger.update(pod, now, replayed);
    return isNew;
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
    if (m_shedding && m_shedding->hasFailed())
        return;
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
