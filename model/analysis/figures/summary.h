#pragma once

#include "model/analysis/causes/bottlenecks.h"
#include "model/analysis/causes/podtime.h"
#include "model/analysis/figures/apiserver/apicalls.h"
#include "model/analysis/figures/catalog.h"
#include "model/analysis/figures/etcd/etcdfigures.h"
#include "model/analysis/figures/objectives/objectives.h"
#include "model/analysis/figures/proof/elections.h"
#include "model/analysis/figures/replicas.h"
#include "model/analysis/figures/schedulers/identity.h"

namespace leaseline::analysis {

/// What a scheduler beside the default one did in a range. Its replicas are in the summary's own list.
struct OtherSchedulerSummary {
    SchedulerIdentity identity;
    /// The host that led at the range's end. Empty if nobody did, and nothing if that is unknown.
    std::optional<QString> leader;
    /// The share of the range that has its leader's metrics.
    double coverage = 0;
    /// These two are as in a `Summary`. Only the figures under `scheduling` are its own.
    std::map<QString, Measure> figures;
    Source podSource = Source::Scheduler;
};

/// The part of a phase that lies in a range. The members are as in a `Summary`.
struct PhaseSummary {
    Phase phase;
    std::map<QString, Measure> figures;
    Source podSource = Source::Scheduler;
    std::vector<ObjectiveVerdict> objectives;
};

/// The figures of one range. What is unknown is empty, and never zero.
struct Summary {
    Span range;
    /// For `pods`, `scheduler` and `api-server`, the times of the samples that stand for the range's edges.
    std::map<Source, Span> sampled;
    std::vector<Failover> failovers;
    /// For all Leases together. A requirement on one Lease calls `electionSightOf` with its name.
    ElectionSight elections;
    std::vector<Finding> findings;
    Proof findingsProof;
    std::vector<Gap> gaps;
    Marks marks;
    /// As `Pods::shed`.
    std::vector<Span> shed;

    /// The rows of the catalogue, by their paths. A group in which there was nothing to measure is left out.
    std::map<QString, Measure> figures;
    /// The pod watch or the leader, for the figures that either can give.
    Source podSource = Source::Scheduler;
    /// The share of the range that has data.
    std::map<Source, double> coverage;
    /// At the end of the range.
    std::optional<QStringList> nodesWithoutUsage;
    std::vector<ReplicaFigures> replicas;
    ApiServerSight apiServers;
    std::optional<ApiCallsSummary> apiCalls;
    EtcdSummary etcd;

    std::vector<OtherSchedulerSummary> otherSchedulers;
    /// Of each API server that was asked by itself, with the keys of the figures under `apiAvailability`.
    std::map<QString, Measures> replicaAvailability;
    std::vector<ObjectiveVerdict> objectives;
    std::vector<PhaseSummary> phases;
    std::vector<Incident> incidents;
    Proof incidentsProof;
    std::vector<Bottleneck> bottlenecks;
    Proof bottlenecksProof;
    std::optional<std::vector<ReasonCount>> pendingReasons;
    std::optional<NamedPods> namedPods;

    /// The figure with that path. It is unknown if its group was left out.
    Measure figure(const QString& path) const;
    /// Whether it is a component that many clusters hide, and that gave no data in the range.
    bool isHidden(Source source) const;
    Source sourceOf(const Figure& row) const
    {
        return row.hasStandIn && etcd.view == EtcdView::ApiServer ? Source::ApiServer : row.source.value_or(podSource);
    }
};

Summary summarize(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
