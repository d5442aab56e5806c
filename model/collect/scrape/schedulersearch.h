#pragma once

#include "model/collect/scrape/componentpods.h"
#include "model/collect/watch/nodecollector.h"

#include <QTimer>

#include <deque>
#include <set>

namespace leaseline::collect {

/// Finds the pods of schedulers that don't have the default one's labels. It watches the label that Kubernetes' manual
/// gives to a second scheduler, and reads the pod object of each Lease's holder. It never connects to a pod.
class SchedulerSearch {
public:
    SchedulerSearch(const Context& context, const NodeCollector& nodes, std::function<void()> changed);

    /// Takes any Lease whose holder is new to us.
    void holderSeen(const QString& lease, const QString& holder);
    /// Holders are looked up only from the first call on, since a holder may be named after a node.
    void nodesAnswered();

    /// In a steady order, each once.
    std::vector<ComponentPod> pods() const;
    /// Whether an answer is due that may show another scheduler.
    bool isBusy() const;

private:
    /// The search for one Lease's holder.
    struct Lookup {
        QString host;
        int attempts = 0;
        /// Its holder's pod was found, and is no scheduler. The next holder will be a replica of the same program.
        bool isRuledOut = false;
    };
    struct Watch {
        std::optional<ComponentPods> pods;
        bool hasAnswered = false;
    };

    void watch(const QString& podNamespace, const QString& labelSelector, const QString& fieldSelector = {});
    void enqueue(const QString& lease);
    void lookUpNext();
    void listPods(const QString& lease, const QString& podNamespace, const QString& fieldSelector);
    /// `pods` are those that the holder's name fits.
    void judge(const QString& lease, const std::vector<ComponentPod>& pods, bool isNamedAfterNode);
    void retryLater(const QString& lease);
    QString nodeNamed(const QString& host) const;

    const Context& m_context;
    const NodeCollector& m_nodes;
    std::function<void()> m_changed;
    kube::Channel m_channel;
    std::map<QString, Watch> m_watches;
    std::map<QString, Lookup> m_lookups;
    /// The first one is under way if `m_isAsking`.
    std::deque<QString> m_queue;
    bool m_isAsking = false;
    bool m_nodesAnswered = false;
    /// The namespaces in which we may not list pods. An empty name stands for all together.
    std::set<QString> m_refused;
};

} // namespace leaseline::collect
