#include "model/catalog/recordedseries.h"

#include "model/catalog/components.h"

namespace leaseline::catalog {

namespace {

/// The budgets keep even a cluster that uses every verb on every resource well below this.
constexpr size_t apiServerSeriesLimit = 100'000;

/// Of a row's series names, those before this one that have its suffix.
std::vector<std::string> newerNames(const std::vector<QByteArray>& names, size_t index, size_t suffixes)
{
    std::vector<std::string> newer;
    for (size_t other = index % suffixes; other < index; other += suffixes)
        newer.push_back(names[other].toStdString());
    return newer;
}

} // namespace

RecordedSeries::RecordedSeries(std::span<const Metric* const> rows)
{
    for (const auto* row : rows) {
        auto labels = row->labels;
        if (row->type == MetricType::Histogram)
            labels.emplace_back("le");
        for (const auto label : labels)
            m_allLabels << QString::fromLatin1(QByteArrayView(label));
        const auto names = row->seriesNames();
        for (size_t index = 0; index < names.size(); ++index) {
            const auto [entry, isNew] = m_byName.try_emplace(names[index].toStdString());
            auto& kept = entry->second;
            kept.type = row->type;
            kept.labels.insert(labels.begin(), labels.end());
            if (row->relabel != nullptr)
                kept.relabel = row->relabel;
            if (row->budget != nullptr)
                kept.budget = row->budget;
            // A name can be done without only if no row needs it.
            const auto newer = newerNames(names, index, names.size() / row->names.size());
            if (isNew)
                kept.replacements = newer;
            std::erase_if(kept.replacements, [&](const auto& name) { return std::ranges::count(newer, name) == 0; });
        }
        if (row->source == Source::ApiServer)
            m_seriesLimit = apiServerSeriesLimit;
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

std::optional<metrics::SeriesKey> RecordedSeries::reduce(metrics::SeriesKey key, Admissions* admissions) const
{
    const auto found = m_byName.find(metrics::viewOf(key.name));
    if (found == m_byName.end())
        return std::nullopt;
    const auto& kept = found->second;
    if (kept.relabel != nullptr && !kept.relabel(key))
        return std::nullopt;
    std::erase_if(key.labels,
                  [&](const metrics::Label& label) { return !kept.labels.contains(metrics::viewOf(label.name)); });
    if (!std::ranges::is_sorted(key.labels, std::less()))
        std::ranges::sort(key.labels, std::less());
    if (kept.budget != nullptr && admissions != nullptr)
        admissions->admit(*kept.budget, key);
    return key;
}

std::vector<std::string> RecordedSeries::replacementsOf(std::string_view seriesName) const
{
    const auto found = m_byName.find(seriesName);
    return found != m_byName.end() ? found->second.replacements : std::vector<std::string>();
}

metrics::ExpositionParser RecordedSeries::parser(std::shared_ptr<Admissions> admissions) const
{
    return metrics::ExpositionParser({[this](std::string_view name) { return m_byName.contains(name); },
                                      [this, admissions = std::move(admissions)](metrics::SeriesKey key) {
                                          return reduce(std::move(key), admissions.get());
                                      },
                                      [this](std::string_view name) { return replacementsOf(name); }},
                                     m_seriesLimit);
}

} // namespace leaseline::catalog
