#pragma once

#include "model/catalog/metrics.h"
#include "model/metrics/exposition.h"

#include <set>

namespace leaseline::catalog {

/// What a recording keeps of one component's series: all that its rows ask for. The scraper and the route through
/// Prometheus both go by this.
class RecordedSeries {
public:
    explicit RecordedSeries(std::span<const Metric* const> rows);
    static const RecordedSeries& of(Source source);

    /// The type of the metric that has a series of this name. Nothing if the series is not kept.
    std::optional<MetricType> typeOf(std::string_view seriesName) const;
    /// Whether the series never falls in the life of a process. A histogram's sum may, and it may be NaN.
    bool neverFalls(std::string_view seriesName) const;
    /// Whether any row keeps this label.
    bool keepsLabel(QStringView label) const { return m_allLabels.contains(label); }
    /// The key without the labels that are not kept. Nothing if the series is not kept. With `admissions`, the rows'
    /// budgets apply.
    std::optional<metrics::SeriesKey> reduce(metrics::SeriesKey key, Admissions* admissions = nullptr) const;
    /// The names of the series that every row would use in place of this one, if a scrape has them.
    std::vector<std::string> replacementsOf(std::string_view seriesName) const;
    /// The most series that one scrape may have after they are reduced.
    size_t seriesLimit() const { return m_seriesLimit; }

    /// A parser that keeps just these series. It refers to this object.
    metrics::ExpositionParser parser(std::shared_ptr<Admissions> admissions = std::make_shared<Admissions>()) const;

private:
    struct Kept {
        MetricType type = MetricType::Gauge;
        std::set<std::string_view> labels;
        bool (*relabel)(metrics::SeriesKey&) = nullptr;
        const LabelBudget* budget = nullptr;
        std::vector<std::string> replacements;
    };

    std::map<std::string, Kept, std::less<>> m_byName;
    QStringList m_allLabels;
    size_t m_seriesLimit = metrics::seriesLimit;
};

} // namespace leaseline::catalog
