#pragma once

#include "model/catalog/components.h"
#include "model/catalog/recordedseries.h"
#include "model/collect/store/client/answer.h"

#include <QRegularExpression>

namespace leaseline::prometheus {

/// What the catalogues say of one component's series in a store. The route through a store takes all its names and
/// labels from here, as our own scraper takes them from `RecordedSeries`.
class ComponentSeries {
public:
    explicit ComponentSeries(const catalog::Component& component);

    const catalog::Component& component() const { return m_component; }
    const catalog::StoreJobs& inStores() const { return m_component.inStores; }
    const std::vector<const catalog::Metric*>& rows() const { return m_rows; }
    const catalog::RecordedSeries& recorded() const { return m_recorded; }

    /// Whether only this component serves the series, so that each of its samples shows a scrape of a replica.
    bool isSignature(const TimeSeries& series) const;
    /// Whether a series of this name says more than that some process runs.
    bool isOwnName(const QByteArray& name) const;

    /// The labels that the store added to a signature, to `up` or to the process's start time.
    Labels storesLabelsOf(const TimeSeries& series) const;
    /// The name and labels under which a recording keeps the series, or nothing if it doesn't. The labels that the
    /// store added are left out, because they can change while a process runs.
    std::optional<metrics::SeriesKey> keyOf(const TimeSeries& series) const;

private:
    const catalog::Component& m_component;
    std::vector<const catalog::Metric*> m_rows;
    const catalog::RecordedSeries& m_recorded;
    /// The labels' budgets hold for all replicas together, and for the whole run.
    mutable catalog::Admissions m_admissions;
    /// One for each signature.
    std::vector<QRegularExpression> m_signaturePatterns;
};

/// The series' name and labels without those of `copy`, which the store added. A label that the store had to rename has
/// its own name again.
metrics::SeriesKey ownKeyOf(const TimeSeries& series, const Labels& copy = {});
/// Keeps the series that were made of a native histogram's buckets apart.
void addNativeBucket(metrics::SeriesKey& key, const TimeSeries& series);

/// A metric's name in the newest release.
QByteArray newestName(MetricId id);

/// Whether the pattern matches all of the text, as a matcher in PromQL must.
bool matchesWhole(const QString& text, const char* pattern);

} // namespace leaseline::prometheus
