#pragma once

#include "model/analysis/fold/watch/bindledger.h"
#include "model/analysis/fold/watch/leaseanalysis.h"

#include <set>

namespace leaseline::analysis {

/// Decides when a watch is behind the cluster, and when it has caught up. It goes by what the cluster itself says: the
/// timestamps in Leases and pods, the leader's count of binds, and whether a watch ends at the time that we asked for.
class WatchLag {
public:
    struct Handlers {
        /// Opens the gap, and withdraws what rested on the watch.
        std::function<void(const Gap&)> fellBehind;
        std::function<void(const Target&, Instant)> caughtUp;
    };

    WatchLag(const Timeline& timeline, Handlers handlers)
        : m_timeline(timeline)
        , m_handlers(std::move(handlers))
    {
    }

    bool isAnyBehind() const { return !m_behind.empty(); }
    /// A watch that is behind still delivers events, and those don't end its gap.
    bool isBehind(const Target& target) const { return m_behind.contains(target); }

    void noteAlive(const SourceAlive& alive, Instant time);
    void noteLeases(const QString& watch, const LeaseDelay& delay, Instant time);
    /// The leader counted these binds in `span`, by a scrape that was asked for at `asked`.
    void noteCountedBinds(Span span, Instant asked, double binds);
    /// Call the first before the interval is added to the timeline, and the second after.
    void checkPodsForLag(const PodsCounted& counted, Instant time);
    void checkPodsForCatchUp(Instant time);
    /// For a failure that a collector reported. Its gap replaces any that was opened here.
    void noteFailure(const SourceFailed& failure);
    void tick(Instant time);
    void forgetAll();

private:
    void fallBehind(const Target& target, Instant since, Inference evidence);
    void catchUp(const Target& target, Instant time);
    /// All watches take the same network path to the API server, so when the Lease watch is behind, the pod and node
    /// watches are taken to be behind too.
    void markOtherWatchesBehind(Instant since);
    bool leasesLaggedSince(Instant time) const;
    bool isExplainedByCluster(Duration lag, Span interval) const;

    const Timeline& m_timeline;
    Handlers m_handlers;
    std::set<Target> m_behind;
    /// When each was last found to be behind.
    std::map<Target, Instant> m_evidenceAt;
    BindLedger m_binds;
    /// The last new pod reached us late, and nothing since has shown that the watch has caught up.
    bool m_lastNewPodCameLate = false;
    /// When the pod watch last had an event, or the leader counted a bind.
    Instant m_lastPodEvent;
    Instant m_lastCountedBind;
    Span m_lastInterval;
    /// Since when the pod watch has lost no event.
    Instant m_watchedSince = stillOpen;
};

} // namespace leaseline::analysis
