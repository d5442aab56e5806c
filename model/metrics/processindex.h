#pragma once

#include "model/metrics/histogram.h"
#include "model/metrics/scrape.h"

#include <QString>

#include <functional>
#include <map>

namespace leaseline::metrics {

/// Values in a layout's order: a scrape's own, or their increases.
using Values = std::span<const double>;
/// Sorted by name. Each scrape makes several, and a map's many small allocations would slow a long recording's opening.
using NamedValues = std::vector<std::pair<QString, double>>;

/// Where the series of one metric sit in a layout, grouped by one label. With no label they are one group.
class Places {
public:
    Places() = default;
    /// Takes the first of the names that the layout has.
    Places(const Layout& layout, std::initializer_list<std::string_view> names, const char* label = "");

    bool isEmpty() const { return m_groups.empty(); }
    /// Each group's sum. A group with a value that is no number is left out.
    NamedValues sums(Values values) const;
    std::optional<double> sum(Values values, const QString& group = {}) const;

private:
    std::map<QString, std::vector<size_t>> m_groups;
};

/// Where the buckets of one histogram sit in a layout.
class BucketPlaces {
public:
    BucketPlaces() = default;
    /// Takes the first of the families that the layout has, and of that the wanted series.
    BucketPlaces(const Layout& layout, std::span<const std::string_view> families,
                 const std::function<bool(const SeriesKey&)>& wanted);

    /// Whether the layout has the family, even if none of it is wanted.
    bool isPresent() const { return m_present; }
    Histogram merged(Values values) const;

private:
    bool m_present = false;
    /// For each set of labels, its upper bounds and their places.
    std::vector<std::vector<std::pair<double, size_t>>> m_series;
};

/// Start times that lie further apart, in seconds, are those of two processes.
inline constexpr double startTolerance = 2;

/// What tells one process from another, in any component's scrape.
struct ProcessIndex {
    explicit ProcessIndex(std::shared_ptr<const Layout> series);

    std::shared_ptr<const Layout> layout;
    /// These never fall in the life of a process.
    std::vector<size_t> counters;
    /// A histogram's sum is differenced too, but may be NaN, and so proves nothing.
    std::vector<size_t> sums;
    Places startTime;
    Places cpuSeconds;
    Places residentBytes;
};

} // namespace leaseline::metrics
