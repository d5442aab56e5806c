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
    /// One for each signature.
    std::vector<QRegularExpression> m_signaturePatterns;
};

/// A metric's name in the newest release.
QByteArray newestName(MetricId id);

/// Whether the pattern matches all of the text, as a matcher in PromQL must.
bool matchesWhole(const QString& text, const char* pattern);

} // namespace leaseline::prometheus
