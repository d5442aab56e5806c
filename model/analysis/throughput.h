#pragma once

#include "model/analysis/timeline.h"

namespace leaseline::analysis {

/// Pods a second over 5 s steps, by nearest rank.
struct Throughput {
    double p50 = 0;
    double p90 = 0;
    double p99 = 0;
    double max = 0;
};

// A step counts only if it is whole, was seen throughout, and had a pod that waited or was bound.
std::optional<Throughput> throughputOf(const History<PodInterval>& intervals, Span range);
std::optional<Throughput> throughputOf(const History<ScrapeInterval>& intervals, Span range);

} // namespace leaseline::analysis
