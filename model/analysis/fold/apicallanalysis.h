#pragma once

#include "model/analysis/fold/scrapecharts.h"
#include "model/timeline/families.h"

namespace leaseline::analysis {

/// Keeps what is particular to API servers: each process's calls between each two of its scrapes.
class ApiCallAnalysis {
public:
    ApiCallAnalysis(ApiCalls& calls, FamilyWriter families)
        : m_calls(calls)
        , m_families(families)
    {
    }

    void add(const ReplicaScrape& current);
    void add(const OwnCallEnded& call, Instant time) { m_calls.own.push_back({time, call}); }

private:
    /// Where the series of each kind of call sit in one layout.
    struct Index {
        struct Latency {
            QString kind;
            ApiCall call;
            const catalog::Objective* objective = nullptr;
            /// Upper bounds, rising, each with its position.
            std::vector<std::pair<double, size_t>> buckets;
        };

        std::shared_ptr<const metrics::Layout> layout;
        std::vector<Latency> latencies;
        /// A place in `ApiCalls::outcomes`, and a position.
        std::vector<std::pair<size_t, size_t>> responses;
    };

    /// The highest p99 among the calls of each objective, in one replica's last interval.
    struct Slowest {
        Span span;
        std::map<const catalog::Objective*, metrics::Quantile> p99;
    };

    void chartSlowest(Instant time);
    Index indexOf(const std::shared_ptr<const metrics::Layout>& layout);
    size_t kindOf(const metrics::SeriesKey& key, bool hasOldScope);

    ApiCalls& m_calls;
    FamilyWriter m_families;
    std::map<ApiCall, size_t> m_kinds;
    std::map<std::pair<size_t, QString>, size_t> m_outcomes;
    /// By replica.
    std::map<QString, Index> m_indexes;
    std::map<QString, Slowest> m_slowest;
};

} // namespace leaseline::analysis
