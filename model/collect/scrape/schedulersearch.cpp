#include "model/collect/scrape/schedulersearch.h"

#include <array>

namespace leaseline::collect {

namespace {

/// Each of these two limits counts Leases whose holders are looked up. With a limit of their own, a cluster's many
/// operators can't keep us from a Lease that is likely a scheduler's.
constexpr qsizetype mostLikelyLeases = 16;
constexpr qsizetype mostOtherLeases = 32;
constexpr size_t mostSiblingWatches = 8;
/// A static pod may hold its Lease before the kubelet has made its mirror pod.
constexpr auto lookupPauses = std::to_array<Duration>({1s, 4s, 15s, 1min});

/// This decides only how hard we look for the holder's pod. Whether that is a scheduler, the pod itself must show.
bool isLikelyScheduler(const QString& lease, const QString& host)
{
    return lease.contains(u"sched") || host.contains(u"sched");
}

QString podsPath(const QString& podNamespace)
{
    return podNamespace.isEmpty() ? "/api/v1/pods" : QString("/api/v1/namespaces/%1/pods").arg(podNamespace);
}

} // namespace

SchedulerSearch::SchedulerSearch(const Context& context, const NodeCollector& nodes, std::function<void()> changed)
    : m_context(context)
    , m_nodes(nodes)
    , m_changed(std::move(changed))
    , m_channel(context.credentials)
{
    // The manual's example has leader election off, so no Lease would lead to it.
    watch("kube-system", "component=scheduler");
}

void SchedulerSearch::watch(const QString& podNamespace, const QString& labelSelector, const QString& fieldSelector)
{
    const QString key = podNamespace + '?' + labelSelector + fieldSelector;
    if (m_watches.contains(key) || m_watches.size() > mostSiblingWatches)
        return;
    auto& added = m_watches[key];
    const auto changed = [this, &added] {
        added.hasAnswered = true;
        m_changed();
    };
    const auto failed = [this, &added](const kube::Failure& failure, Instant /*since*/) {
        added.hasAnswered = true;
        // Each refusal is a line in the cluster's audit log. A watch can't be ended from inside its own callback.
        if (failure.status == 403 && added.pods->pods().empty())
            QTimer::singleShot(0, &m_channel, [&added] { added.pods.reset(); });
    };
    added.pods.emplace(m_context, catalog::component(Source::Scheduler),
                       kube::WatchSpec{podsPath(podNamespace), labelSelector, fieldSelector},
                       ComponentPods::Handlers{changed, failed});
}

std::vector<ComponentPod> SchedulerSearch::pods() const
{
    std::map<std::pair<QString, QString>, const ComponentPod*> byName;
    for (const auto& [key, each] : m_watches) {
        if (!each.pods)
            continue;
        for (const auto& [name, pod] : each.pods->pods()) {
            if (pod.scheduler.isOfOtherScheduler)
                byName[{pod.port.podNamespace, name}] = &pod;
        }
    }
    std::vector<ComponentPod> all;
    all.reserve(byName.size());
    for (const auto& [name, pod] : byName)
        all.push_back(*pod);
    return all;
}

bool SchedulerSearch::isBusy() const
{
    return !m_queue.empty()
           || std::ranges::any_of(m_watches, [](const auto& each) { return !each.second.hasAnswered; });
}

void SchedulerSearch::holderSeen(const QString& lease, const QString& holder)
{
    const auto host = hostOfHolder(holder);
    // kube-scheduler always calls itself HOST_UUID.
    if (host == holder || isSchedulerLease(lease) || lease == QLatin1StringView(controllerManagerLease))
        return;
    const bool isLikely = isLikelyScheduler(lease, host);
    const auto alike = std::ranges::count_if(
        m_lookups, [&](const auto& each) { return isLikelyScheduler(each.first, each.second.host) == isLikely; });
    if (!m_lookups.contains(lease) && alike >= (isLikely ? mostLikelyLeases : mostOtherLeases))
        return;
    auto& lookup = m_lookups[lease];
    if (lookup.isRuledOut || lookup.host == host)
        return;
    lookup = {host};
    enqueue(lease);
}

void SchedulerSearch::nodesAnswered()
{
    m_nodesAnswered = true;
    lookUpNext();
}

void SchedulerSearch::enqueue(const QString& lease)
{
    m_queue.push_back(lease);
    lookUpNext();
}

QString SchedulerSearch::nodeNamed(const QString& host) const
{
    if (m_nodes.nodes() == nullptr)
        return {};
    for (const auto& node : *m_nodes.nodes()) {
        if (node.name == host || node.hostname == host || node.name.section('.', 0, 0) == host)
            return node.name;
    }
    return {};
}

void SchedulerSearch::lookUpNext()
{
    if (m_isAsking || !m_nodesAnswered)
        return;
    while (!m_queue.empty() && m_refused.contains(m_queue.front().section('/', 0, 0)))
        m_queue.pop_front();
    if (m_queue.empty()) {
        m_channel.reset();
        return;
    }
    const auto lease = m_queue.front();
    const auto& host = m_lookups.at(lease).host;
    const auto node = nodeNamed(host);
    listPods(lease, lease.section('/', 0, 0), node.isEmpty() ? "metadata.name=" + host : "spec.nodeName=" + node);
}

void SchedulerSearch::listPods(const QString& lease, const QString& podNamespace, const QString& fieldSelector)
{
    m_isAsking = true;
    const QString target =
        podsPath(podNamespace) + "?resourceVersion=0&fieldSelector=" + QUrl::toPercentEncoding(fieldSelector);
    m_channel.fetch({target, m_context.settings.answerTime(), "application/json"}, [=, this](const auto& response) {
        kube::JsonParser parser;
        const auto list = response ? parser.parse(response->body) : Result<kube::Json>(kube::Json());
        std::vector<ComponentPod> pods;
        for (const auto& pod : (list ? *list : kube::Json())["items"].items())
            pods.push_back(componentPodOf(pod, catalog::component(Source::Scheduler)));
        const bool isRefused = !response && response.error().status == 403;
        if (isRefused)
            m_refused.insert(podNamespace);

        // A scheduler keeps its Lease in kube-system unless it is told otherwise, wherever it runs. To find a name in
        // all namespaces, the API server goes through every pod in its cache, so that is asked rarely.
        const bool isNamedAfterNode = fieldSelector.startsWith(u"spec.");
        if (response && pods.empty() && !isNamedAfterNode && !podNamespace.isEmpty() && !m_refused.contains({})
            && isLikelyScheduler(lease, m_lookups.at(lease).host)) {
            listPods(lease, {}, fieldSelector);
            return;
        }
        if (!response && !isRefused)
            retryLater(lease);
        else if (response)
            judge(lease, pods, isNamedAfterNode);
        m_queue.pop_front();
        m_isAsking = false;
        lookUpNext();
    });
}

void SchedulerSearch::judge(const QString& lease, const std::vector<ComponentPod>& pods, bool isNamedAfterNode)
{
    // Anyone who may create a pod in some namespace could give it the holder's name. So with two, we take neither.
    if (!isNamedAfterNode && pods.size() > 1)
        return;
    bool hasFound = false;
    for (const auto& pod : pods) {
        if (!pod.scheduler.isOfOtherScheduler || pod.hostNetwork != isNamedAfterNode)
            continue;
        hasFound = true;
        const auto& selector = pod.scheduler.siblingSelector;
        const auto isWatched = [&](const ComponentPod& each) { return each.port == pod.port; };
        if (std::ranges::none_of(this->pods(), isWatched))
            watch(pod.port.podNamespace, selector, selector.isEmpty() ? "metadata.name=" + pod.port.pod : QString());
    }
    auto& lookup = m_lookups.at(lease);
    lookup.isRuledOut = !hasFound && !isNamedAfterNode && !pods.empty();
    if (!hasFound && !lookup.isRuledOut && isLikelyScheduler(lease, lookup.host))
        retryLater(lease);
}

void SchedulerSearch::retryLater(const QString& lease)
{
    if (auto& attempts = m_lookups.at(lease).attempts; attempts < std::ssize(lookupPauses))
        QTimer::singleShot(toTimeout(lookupPauses.at(size_t(attempts++))), &m_channel,
                           [this, lease] { enqueue(lease); });
}

} // namespace leaseline::collect
