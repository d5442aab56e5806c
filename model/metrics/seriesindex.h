#pragma once

#include "model/metrics/histogram.h"
#include "model/metrics/scrape.h"

#include <QStringList>

#include <map>
#include <optional>
#include <span>

namespace leaseline::metrics {

/// Values in a layout's order: a scrape's own, or their increases.
using Values = std::span<const double>;

/// Sorted by name. It is a vector because each scrape makes several, and a map's many small allocations would slow
/// the opening of a long recording.
using NamedValues = std::vector<std::pair<QString, double>>;

/// Picks the series of one metric out of a layout, and sorts them into groups.
struct SeriesQuery {
    /// The first of these names that the layout has, with the suffix, is used.
    std::span<const std::string_view> names;
    const char* suffix = "";
    /// Each value of this label makes a group. Without a label, all series are in one group that has no name.
    const char* label = "";
    /// If given, only series that pass this are used.
    bool (*wanted)(const SeriesKey&) = nullptr;
    /// A longer value of the label is cut to this many characters.
    qsizetype longestValue = 60;
};

/// The positions in a layout of a gauge's or a counter's series.
class SeriesIndex {
public:
    SeriesIndex() = default;
    SeriesIndex(const Layout& layout, const SeriesQuery& query);

    bool isEmpty() const { return m_groups.empty(); }
    /// Each group's sum. A group that has a value which is not a number is left out.
    NamedValues sums(Values values) const;
    std::optional<double> sum(Values values, const QString& group = {}) const;

private:
    std::map<QString, std::vector<size_t>> m_groups;
};

/// The positions in a layout of a histogram's buckets.
class BucketIndex {
public:
    BucketIndex() = default;
    BucketIndex(const Layout& layout, const SeriesQuery& query);

    /// Whether the layout has the histogram, even if none of its series is wanted.
    bool isPresent() const { return m_isPresent; }
    const QStringList& groups() const { return m_groupNames; }
    /// The count of the merged histogram, which is quicker than making it.
    double count(Values values, const QString& group = {}) const;
    /// All series of the group, merged.
    Histogram histogram(Values values, const QString& group = {}) const;

private:
    /// The upper bounds of one set of labels, rising, each with its position.
    using Buckets = std::vector<std::pair<double, size_t>>;

    bool m_isPresent = false;
    std::map<QString, std::vector<Buckets>> m_groups;
    QStringList m_groupNames;
};

/// The values that a label has in any series of the layout.
QStringList valuesOfLabel(const Layout& layout, QByteArrayView label);

} // namespace leaseline::metrics
