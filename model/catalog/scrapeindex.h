#pragma once

#include "model/catalog/components.h"
#include "model/catalog/metrics.h"

namespace leaseline::catalog {

/// Start times that lie further apart than this, in seconds, are those of two processes.
inline constexpr double startTolerance = 2;

/// Reads a component's scrapes by the ids of the catalogue. It knows where each row's series sit in one layout, and so
/// serves every scrape that has this layout. `values` are those of such a scrape, or their increases.
class ScrapeIndex {
public:
    /// `requested` are rows beside the catalogue's own.
    ScrapeIndex(const Component& component, std::shared_ptr<const metrics::Layout> layout,
                std::span<const Metric* const> requested = {});

    const std::shared_ptr<const metrics::Layout>& layout() const { return m_layout; }
    /// The positions of the series that never fall in the life of a process.
    const std::vector<size_t>& counters() const { return m_counters; }

    /// For a histogram whose buckets are kept, whether it has any.
    bool has(MetricId id) const;
    /// Of the series that have this value of the row's `splitBy`. For a histogram, its count.
    std::optional<double> sum(MetricId id, metrics::Values values, const QString& labelValue = {}) const;
    /// For each value of the row's `splitBy`, or what its `compute` gives.
    metrics::NamedValues sums(MetricId id, metrics::Values values) const;
    /// A histogram's mean for each value of `splitBy` that has a count above 0.
    metrics::NamedValues means(MetricId id, metrics::Values values) const;
    /// A histogram's `_sum` for each value of `splitBy`.
    metrics::NamedValues totals(MetricId id, metrics::Values values) const
    {
        return entryOf(id).histogramSums.sums(values);
    }
    metrics::Histogram histogram(MetricId id, metrics::Values values, const QString& labelValue = {}) const;
    const metrics::BucketIndex& bucketsOf(MetricId id) const { return entryOf(id).buckets; }

    /// The process's own word on whether it leads, if it gives one.
    std::optional<bool> leaderStatus(metrics::Values values) const;
    /// Whether these values show work that only a leader does.
    bool showsLeaderWork(metrics::Values values) const;
    /// By its own word, or else because it has worked: a process that loses its Lease exits.
    bool claimsToLead(metrics::Values values) const;
    /// The essential metrics that the layout lacks.
    const std::vector<MetricId>& absentEssentials() const { return m_absentEssentials; }

private:
    struct Entry {
        const Metric* row = nullptr;
        /// For a histogram, its `_count` series.
        metrics::SeriesIndex series;
        metrics::SeriesIndex histogramSums;
        metrics::BucketIndex buckets;
    };

    /// An empty one for another component's metric.
    const Entry& entryOf(MetricId id) const;

    const Component* m_component;
    std::shared_ptr<const metrics::Layout> m_layout;
    QString m_election;
    std::map<MetricId, Entry> m_entries;
    std::vector<size_t> m_counters;
    std::vector<MetricId> m_absentEssentials;
};

/// Makes the index anew unless it serves that scrape already.
const ScrapeIndex& updateIndex(std::optional<ScrapeIndex>& index, const Component& component,
                               const metrics::Scrape& scrape, std::span<const Metric* const> requested = {});

} // namespace leaseline::catalog
