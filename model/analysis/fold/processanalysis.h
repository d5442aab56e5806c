#pragma once

#include "model/analysis/fold/scrapecharts.h"

namespace leaseline::analysis {

/// Keeps the history of each replica's processes: their versions, their flags, their restarts and their readiness.
class ProcessAnalysis {
public:
    ProcessAnalysis(const Timeline& timeline, std::map<QString, ProcessHistory>& processes)
        : m_timeline(timeline)
        , m_processes(processes)
    {
    }

    void add(const ReplicaScrape& current);
    void add(const ReplicaDescribed& described, Instant time);
    /// Gives what the answer shows of the replica.
    Readiness add(const ReplicaProbed& probed, Instant time);
    /// Nobody asks that replica whether it is ready, from then on.
    void loseSight(const QString& replica, Instant time);
    void slept(Span span);

private:
    /// The last container that is known to have started in a replica's pod.
    struct Known {
        ContainerInfo container;
        Instant seen;
    };

    Instant instantOf(WallTime byNodesClock, Span possible) const;
    Exit exitOf(const ContainerExit& exit, Instant now) const;
    void addRestartsOfPod(ProcessHistory& history, const ContainerInfo& container, const Known& known,
                          Instant time) const;

    const Timeline& m_timeline;
    std::map<QString, ProcessHistory>& m_processes;
    std::map<QString, Known> m_known;
    bool m_anyHasAnswered = false;
};

} // namespace leaseline::analysis
