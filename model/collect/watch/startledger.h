#pragma once

#include "model/collect/watch/seenpod.h"
#include "model/observation/pods.h"

#include <functional>
#include <map>
#include <unordered_map>

namespace leaseline::collect {

/// Follows each pod from our first sight of it until it runs, one interval at a time. It forgets a pod at that moment,
/// so its memory is that of the pods in flight.
class StartLedger {
public:
    /// Replaces all pods with those of a list. What became of a pod that the list lacks is unknown.
    void replace(PodList pods, Instant now);
    /// A `replayed` event happened at some time since the last one that was not. Gives whether the pod was just
    /// created.
    bool update(const SeenPod& pod, Instant now, bool replayed);
    /// The pod has left the watch. Unless it is `Over` or has no node, that is because it runs or has succeeded.
    void remove(const SeenPod& pod, Instant now, bool replayed);
    bool knows(const PodKey& uid) const { return m_flights.contains(uid); }
    /// Gives the uid, the name and the node of each pod in flight.
    void visit(const std::function<void(const PodKey&, std::string_view, std::string_view)>& take) const;
    /// The later events of these pods may be mixed up, so each may have been created when any of them was.
    void confuse(const std::vector<PodKey>& uids);
    /// Returns the counts of the present interval, and begins the next one.
    PodStarts cut(Instant now);
    /// The slowest pods since the last call, and the oldest in flight. It has none unless the pods came with names.
    std::vector<NamedPod> takeNames(Instant now);

private:
    /// An event happened at some moment in this span. For one that came without delay, both ends are the same.
    using When = Span;
    static constexpr Instant beforeTheRun = Instant::min();

    struct Flight {
        When created;
        std::optional<When> bound;
        bool cameWithNode = false;
        /// It was unschedulable or gated at some time.
        bool isApart = false;
        /// It has claims and no node, so a plugin may be holding it as a gate would.
        bool mayBeHeld = false;
        /// The pod's name and its node's share one string, to save memory.
        quint32 nameLength = 0;
        std::string names;

        std::string_view name() const { return std::string_view(names).substr(0, nameLength); }
        std::string_view node() const { return std::string_view(names).substr(nameLength); }
        NamedPod namedAt(Instant time, bool hasStarted) const;
    };
    using Flights = std::unordered_map<PodKey, Flight, PodKey::Hash>;

    When timeEvent(Instant now, bool replayed);
    void advance(Flight& flight, const SeenPod& pod, When when);
    void finish(Flights::iterator place, SeenPod::End end, When when);
    void addStart(const Flight& flight, When when);
    /// `change` is 1 or -1.
    void countInFlight(const Flight& flight, int change);

    Flights m_flights;
    /// How many of the pods in flight were first seen in each twentieth of a second, by its end.
    std::map<Instant, int> m_cohorts;
    /// The same for those that a plugin may be holding.
    std::map<Instant, int> m_heldCohorts;
    int m_apart = 0;
    /// We have seen every event up to this time.
    Instant m_currentAt = beforeTheRun;
    PodStarts m_interval;
    std::vector<NamedPod> m_slowest;
};

} // namespace leaseline::collect
