#pragma once

#include "model/analysis/failover.h"
#include "model/analysis/throughput.h"

namespace leaseline::analysis {

/// The figures of one range. What is unknown is empty, and never zero.
struct Summary {
    Span range;
    std::vector<Failover> failovers;
    std::vector<Finding> findings;
    std::vector<Gap> gaps;
    Marks marks;
    /// How long no scheduler had led, if none did at the end of the range.
    std::optional<Duration> stillLeaderless;

    /// The next four come from the pod watch, else from the leader's metrics.
    bool fromPodWatch = false;
    std::optional<double> podsBound;
    std::optional<double> pendingPeak;
    std::optional<double> pendingLast;
    std::optional<Throughput> throughput;

    metrics::Histogram attemptLatency;
    WaitHistogram podWait;

    /// The share of the range that has data.
    std::map<Source, double> coverage;

    /// At the end of the range.
    std::optional<double> nodesTotal;
    std::optional<double> nodesReady;
    std::optional<QStringList> nodesWithoutUsage;

    Source podSource() const { return fromPodWatch ? Source::Pods : Source::Scheduler; }
    /// If not, `podsBound` is a lower bound.
    bool sawEveryPod() const { return coverage.at(podSource()) >= 1; }
};

Summary summarize(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
