#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// Keeps the pod watch's intervals, and charts the backlog, the throughput and the waits.
class PodAnalysis {
public:
    PodAnalysis(const Timeline& timeline, Pods& pods, FamilyWriter families)
        : m_timeline(timeline)
        , m_pods(pods)
        , m_families(families)
    {
    }

    void add(const PodsCounted& counted, Instant time);
    /// The pod watch has seen nothing since then, so the intervals after that were blind and not quiet. If it was
    /// `lagging`, the waits in them are partly our own delay.
    void withdraw(Instant since, bool lagging);

private:
    void addReasons(const std::vector<PendingReason>& reasons, Instant time);
    void noteName(PodCounts& counts);
    void chartOtherNames(const PodInterval& interval, bool wasWatched, bool isWhole);

    const Timeline& m_timeline;
    Pods& m_pods;
    FamilyWriter m_families;
};

} // namespace leaseline::analysis
