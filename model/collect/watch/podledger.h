#pragma once

#include "model/collect/watch/seenpod.h"
#include "model/observation/pods.h"

#include <map>
#include <set>
#include <unordered_map>

namespace leaseline::collect {

/// Keeps the pods that have no node, and counts what happens to them, one interval at a time.
class PodLedger {
public:
    /// Replaces all pods with those of a list that have no node. A pod that was already known keeps the start of its
    /// wait. For any other pod the start is unknown, so its wait will not be timed.
    void replace(const PodList& pods, Instant now);

    /// A `replayed` event happened at some unknown earlier time, so it is counted but starts or ends no timed wait.
    void update(const SeenPod& pod, Instant now, bool replayed);
    bool knows(const PodKey& uid) const { return m_pods.contains(uid); }
    /// The pod has got a node, or has left the watch. That counts as a bind, unless the pod is gated or `Over`.
    void remove(const SeenPod& pod, Instant now, bool replayed);

    /// The later events of these pods may be mixed up, so their waits are not timed.
    void confuse(const std::vector<PodKey>& uids);

    /// Returns the counts of the present interval, and begins the next one.
    PodsCounted cut(Instant now);

private:
    /// The pods of one `schedulerName`.
    struct ComponentPods {
        PodCounts counts;
        /// The `since` of each pod that is waiting.
        std::multiset<Instant> waitingSince;
        int waitingWithClaims = 0;
    };
    struct TrackedPod {
        ComponentPods* group = nullptr;
        SeenPod::State state = SeenPod::State::Over;
        bool hasClaims = false;
        /// We saw its wait begin, so `since` is the true start.
        bool isTimed = false;
        /// When we first saw it without a gate.
        Instant since;
        /// Its key in `m_reasons`, while it is unschedulable.
        const QStringList* reasons = nullptr;
    };

    ComponentPods& groupOf(const QString& schedulerName);
    void setState(TrackedPod& entry, SeenPod::State state);
    void setReasons(TrackedPod& entry, const QStringList& reasons);
    std::vector<PendingReason> countReasons() const;

    std::unordered_map<PodKey, TrackedPod, PodKey::Hash> m_pods;
    std::map<QString, ComponentPods> m_groups;
    /// How many pods have each list of reasons.
    std::map<QStringList, int> m_reasons;
    int m_pending = 0;
    PodsCounted m_interval;
};

} // namespace leaseline::collect
