#pragma once

#include "model/observation/pods.h"

#include <map>
#include <set>
#include <string>
#include <unordered_map>

namespace leaseline::collect {

/// The few fields of a pod that matter to the backlog.
struct PodSighting {
    enum class State { Waiting, Unschedulable, Gated, Over };

    std::string uid;
    QString schedulerName;
    State state = State::Waiting;
    /// It names a resource claim or a volume claim.
    bool hasClaims = false;
};

/// Keeps the pods that have no node, and counts what happens to them, one interval at a time.
class PodLedger {
public:
    /// Starts anew from a list. A pod that was known keeps the start of its wait; any other has none.
    void replace(const std::vector<PodSighting>& pods, Instant now);

    /// A `replayed` event happened at some unknown earlier time, so it times nothing.
    void update(const PodSighting& pod, Instant now, bool replayed);
    bool knows(const std::string& uid) const { return m_pods.contains(uid); }
    /// The pod has left the watch. It was bound, unless it is over.
    void remove(const PodSighting& pod, Instant now, bool replayed);

    /// Ends the interval, and begins the next.
    PodsCounted cut(Instant now);

private:
    /// The pods of one `schedulerName`.
    struct Group {
        PodCounts counts;
        /// The `since` of each pod that is waiting.
        std::multiset<Instant> waitingSince;
        int waitingWithClaims = 0;
    };
    struct Entry {
        Group* group = nullptr;
        PodSighting::State state = PodSighting::State::Over;
        bool hasClaims = false;
        /// When we first saw it without a gate.
        Instant since;
        /// Its wait began then, and no earlier.
        bool isTimed = false;
    };

    Group& groupOf(const QString& schedulerName);
    void setState(Entry& entry, PodSighting::State state);

    std::unordered_map<std::string, Entry> m_pods;
    std::map<QString, Group> m_groups;
    int m_pending = 0;
    PodsCounted m_interval;
};

} // namespace leaseline::collect
