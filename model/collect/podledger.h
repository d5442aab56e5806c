#pragma once

#include "model/observation/pods.h"

#include <map>
#include <string>
#include <unordered_map>

namespace leaseline::collect {

/// The few fields of a pod that matter to the backlog.
struct PodSighting {
    enum class State { Waiting, Unschedulable, Gated, Over };

    std::string uid;
    QString schedulerName;
    State state = State::Waiting;
};

/// Keeps the pods that have no node, and counts what happens to them, one interval at a time.
class PodLedger {
public:
    /// Starts anew from a list. A pod that was known keeps the start of its wait; any other has none.
    void replace(const std::vector<PodSighting>& pods, Instant now);

    /// A `replayed` event happened at some unknown earlier time, so it times nothing.
    void update(const PodSighting& pod, Instant now, bool replayed);
    /// The pod has left the watch. It was bound, unless it is over.
    void remove(const PodSighting& pod, Instant now, bool replayed);

    /// Ends the interval, and begins the next.
    PodsCounted cut(Instant now);

private:
    struct Entry {
        PodCounts* counts = nullptr;
        PodSighting::State state = PodSighting::State::Over;
        std::optional<Instant> waitingSince;
    };

    PodCounts& countsOf(const QString& schedulerName);
    void setState(Entry& entry, PodSighting::State state);

    std::unordered_map<std::string, Entry> m_pods;
    std::map<QString, PodCounts> m_counts;
    int m_pending = 0;
    PodsCounted m_interval;
};

} // namespace leaseline::collect
