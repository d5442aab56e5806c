#include "model/catalog/recordedseries.h"

#include "model/catalog/components.h"

namespace leaseline::catalog {

RecordedSeries::RecordedSeries(std::span<const Metric* const> rows)
{
    for (const auto* row : rows) {
        auto labels = row->labels;
        if (row->type == MetricType::Histogram)
            labels.emplace_back("le");
        for (const auto label : labels)
            m_allLabels << QString::fromLatin1(QByteArrayView(label));
        for (const auto& name : row->seriesNames()) {
            auto& kept = m_byName[name.toStdString()];
            kept.type = row->type;
            kept.labels.insert(labels.begin(), labels.end());
            if (row->relabel != nullptr)
                kept.relabel = row->relabel;
        }
    }
    m_allLabels.removeDuplicates();
}

const RecordedSeries& RecordedSeries::of(Source source)
{
    static const auto bySource = [] {
        std::map<Source, RecordedSeries> all;
        for (const auto& each : components())
            all.emplace(each.source, scrapedMetricsOf(each.source));
        return all;
    }();
    return bySource.at(source);
}

std::optional<MetricType> RecordedSeries::typeOf(std::string_view seriesName) const
{
    const auto found = m_byName.find(seriesName);
    return found != m_byName.end() ? std::optional(found->second.type) : std::nullopt;
}

bool RecordedSeries::neverFalls(std::string_view seriesName) const
{
    const auto type = typeOf(seriesName);
    return type == MetricType::Counter || (type == MetricType::Histogram && !seriesName.ends_with("_sum"));
}

std::optional<metrics::SeriesKey> RecordedSeries::reduce(metrics::SeriesKey key) const
{
    const auto found = m_byName.find(metrics::viewOf(key.name));
    if (found == m_byName.end())
        return std::nullopt;
    const auto& kept = found->second;
    if (kept.relabel != nullptr && !kept.relabel(key))
        return std::nullopt;
    std::erase_if(key.labels,
                  [&](const metrics::Label& label) { return !kept.labels.contains(metrics::viewOf(label.name)); });
    std::ranges::sort(key.labels, std::less());
    return key;
}

metrics::ExpositionParser RecordedSeries::parser() const
{
    return {[this](std::string_view name) { return m_byName.contains(name); },
            [this](metrics::SeriesKey key) { return reduce(std::move(key)); }};
}

} // namespace leaseline::catalog
