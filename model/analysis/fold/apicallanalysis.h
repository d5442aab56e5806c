#pragma once

#include "model/analysis/fold/scrapecharts.h"

namespace leaseline::analysis {

/// Keeps what is particular to API servers: each process's calls between each two of its scrapes.
class ApiCallAnalysis {
public:
    explicit ApiCallAnalysis(ApiCalls& calls)
        : m_calls(calls)
    {
    }

    void add(const ReplicaScrape& current);

private:
    /// Where the series of each kind of call sit in one layout.
    struct Index {
        struct Latency {
            QString kind;
            /// Upper bounds, rising, each with its position.
            std::vector<std::pair<double, size_t>> buckets;
        };

        std::shared_ptr<const metrics::Layout> layout;
        std::vector<Latency> latencies;
        /// A place in `ApiCalls::outcomes`, and a position.
        std::vector<std::pair<size_t, size_t>> responses;
    };

    Index indexOf(const std::shared_ptr<const metrics::Layout>& layout);
    size_t kindOf(const metrics::SeriesKey& key);

    ApiCalls& m_calls;
    std::map<ApiCall, size_t> m_kinds;
    std::map<std::pair<size_t, QString>, size_t> m_outcomes;
    /// By replica.
    std::map<QString, Index> m_indexes;
};

} // namespace leaseline::analysis
