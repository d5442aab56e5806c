#pragma once

#include "model/catalog/metricrequest.h"

#include <map>
#include <unordered_set>

namespace leaseline::catalog {

/// What a recording keeps of the metrics that `--metric` asks of one component.
///
/// A scrape has such a series under its name with `+` before it, which no real name has. So a metric that the catalogue
/// keeps with fewer labels can be there twice, and the catalogue's rows never see the second. All its labels but `le`
/// become one, `labels`, whose value names its line.
class RequestedSeries {
public:
    /// Nothing if the series' label set has no room. The first label sets that a run sees keep their room.
    std::optional<metrics::SeriesKey> reduce(const MetricFamily& family, const metrics::SeriesKey& key);

private:
    /// The hashes of the label sets, by the name of their family.
    std::map<QByteArray, std::unordered_set<quint64>> m_admitted;
};

/// The row of the catalogue of metrics that charts a requested metric. It owns the texts that the row refers to.
class RequestedRow {
public:
    RequestedRow(const MetricRequest& request, const MetricFamily& family);
    ~RequestedRow() = default;
    Q_DISABLE_COPY_MOVE(RequestedRow)

    const MetricFamily& family() const { return m_family; }
    const Metric& row() const { return m_row; }

private:
    MetricFamily m_family;
    QByteArray m_id;
    QByteArray m_recordedName;
    QByteArray m_unit;
    Metric m_row;
};

/// `seconds` or `bytes` if the name says so, by Prometheus's conventions. Otherwise it is empty.
QByteArray unitInName(QByteArray name);

} // namespace leaseline::catalog
