#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// What is known of one replica's processes in a range.
struct ReplicaFigures {
    Source source = Source::Scheduler;
    /// Its name in `ComponentState::processes`.
    QString name;
    /// False if the cluster does not say where it runs, as at a front door.
    bool isNamedByHost = true;
    /// These two are as of the range's end, and empty if unknown.
    QString version;
    std::optional<QStringList> flags;
    /// The share of the range that has its metrics.
    double coverage = 0;
    Measure cpuMean;
    Measure cpuMax;
    Measure memoryMax;
    std::vector<Restart> restarts;
    Proof restartsProof;
    /// Set if its container had ended at the range's end.
    std::optional<Exit> stopped;
    /// The stretches in which it said that it was not ready, or did not answer. Unknown unless it was asked by itself.
    std::optional<std::vector<ProcessHistory::ReadinessSpan>> unready;
    /// For a replica of a scheduler beside the default one: that scheduler's name, and the host that the replica names
    /// in its Lease.
    QString otherScheduler;
    QString otherSchedulersHost;
};

/// Of every component, in the order of the catalogue.
std::vector<ReplicaFigures> replicasIn(const Timeline& timeline, Span range);
/// Whether that list has the replicas of every component, or of the one with that id, and if asked, all their restarts.
Proof proofOfReplicas(const std::vector<ReplicaFigures>& replicas, const QString& componentId, bool withRestarts);

} // namespace leaseline::analysis
