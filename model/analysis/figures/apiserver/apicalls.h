#pragma once

#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// How many of the API servers gave their metrics.
struct ApiServerSight {
    qsizetype seen = 0;
    /// By their pods, their Leases or their answers, whichever shows most. Unknown at a front door before Kubernetes
    /// 1.26, where nothing else shows them.
    std::optional<qsizetype> known;
};

ApiServerSight apiServersIn(const Timeline& timeline, Span range);

/// One kind of call, with all replicas' together.
struct ApiCallFigures {
    ApiCall call;
    /// `count`, `p50`, `p90` and `p99`.
    Measures figures;
    /// How many got each status code.
    std::map<QString, double> responses;
    /// What its objective allows its p99.
    std::optional<double> limitSeconds;
    metrics::Histogram latency;
    /// How long each call took that was, or may have been, Leaseline's own.
    std::vector<Duration> own;
};

struct ApiCallsSummary {
    /// Those that were made in the range. The one that is nearest to its limit comes first.
    std::vector<ApiCallFigures> calls;
    /// Whether every call was counted.
    Proof proof;
    /// Whether the calls that were not counted are too few to matter.
    Proof proofOfQuantiles;
    /// The calls that no objective counts. The one with the highest p99 comes first.
    std::vector<ApiCallFigures> otherCalls;
    /// Of the scrapes that stand for each edge of the range, the one that lies farthest from it.
    Span sampled;
};

/// Nothing if no calls could be counted in the range.
std::optional<ApiCallsSummary> apiCallsOf(const Timeline& timeline, Span range, Edges edges = Edges::Nearest);

/// The API servers' own requests to etcd: `count`, `errors`, `p50` and `p99`.
Measures etcdRequestsOf(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
