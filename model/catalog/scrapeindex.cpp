#include "model/catalog/scrapeindex.h"

#include "model/catalog/recordedseries.h"

namespace leaseline::catalog {

using metrics::Values;

ScrapeIndex::ScrapeIndex(const Component& component, std::shared_ptr<const metrics::Layout> layout,
                         std::span<const Metric* const> requested)
    : m_component(&component)
    , m_layout(std::move(layout))
    , m_election(component.program)
{
    auto rows = scrapedMetricsOf(component.source);
    rows.insert(rows.end(), requested.begin(), requested.end());
    for (const auto* row : rows) {
        auto& entry = m_entries[row->id];
        entry.row = row;
        const bool isHistogram = row->type == MetricType::Histogram;
        const auto query = [&](const char* suffix) {
            return metrics::SeriesQuery{row->names, suffix, row->splitBy, row->counts, row->isRequested ? 400 : 60};
        };
        entry.series = {*m_layout, query(isHistogram ? "_count" : "")};
        if (isHistogram) {
            entry.histogramSums = {*m_layout, query("_sum")};
            entry.buckets = {*m_layout, query("_bucket")};
        }
        if (row->isEssential && !has(row->id))
            m_absentEssentials.push_back(row->id);
    }

    const auto& recorded = RecordedSeries::of(component.source);
    for (size_t position = 0; position < m_layout->size(); ++position) {
        const auto name = metrics::viewOf((*m_layout)[position].name);
        if (recorded.neverFalls(name))
            m_counters.push_back(position);
    }
}

const ScrapeIndex::Entry& ScrapeIndex::entryOf(MetricId id) const
{
    static const Entry empty;
    const auto found = m_entries.find(id);
    return found != m_entries.end() ? found->second : empty;
}

bool ScrapeIndex::has(MetricId id) const
{
    const auto& entry = entryOf(id);
    const bool hasBuckets = entry.row != nullptr && entry.row->type == MetricType::Histogram && entry.row->keepsBuckets;
    return hasBuckets ? entry.buckets.isPresent() : !entry.series.isEmpty();
}

std::optional<double> ScrapeIndex::sum(MetricId id, Values values, const QString& labelValue) const
{
    return entryOf(id).series.sum(values, labelValue);
}

metrics::NamedValues ScrapeIndex::sums(MetricId id, Values values) const
{
    const auto& entry = entryOf(id);
    return entry.row != nullptr && entry.row->compute != nullptr ? entry.row->compute(*this, values)
                                                                 : entry.series.sums(values);
}

metrics::NamedValues ScrapeIndex::means(MetricId id, Values values) const
{
    const auto& entry = entryOf(id);
    auto means = entry.series.sums(values);
    for (auto& [labelValue, count] : means) {
        const auto total = count > 0 ? entry.histogramSums.sum(values, labelValue) : std::nullopt;
        count = total ? *total / count : qQNaN();
    }
    std::erase_if(means, [](const auto& mean) { return std::isnan(mean.second); });
    return means;
}

metrics::Histogram ScrapeIndex::histogram(MetricId id, Values values, const QString& labelValue) const
{
    return bucketsOf(id).histogram(values, labelValue);
}

std::optional<bool> ScrapeIndex::leaderStatus(Values values) const
{
    const auto status = sum(metric::leaderGauge, values, m_election);
    return status ? std::optional(*status > 0) : std::nullopt;
}

bool ScrapeIndex::showsLeaderWork(Values values) const
{
    const auto& work = m_component->leaderWork;
    return work && std::ranges::any_of(sums(*work, values), [](const auto& line) { return line.second > 0; });
}

bool ScrapeIndex::claimsToLead(Values values) const
{
    const auto status = leaderStatus(values);
    return status ? *status : showsLeaderWork(values);
}

const ScrapeIndex& updateIndex(std::optional<ScrapeIndex>& index, const Component& component,
                               const metrics::Scrape& scrape, std::span<const Metric* const> requested)
{
    return index && index->layout() == scrape.layout ? *index : index.emplace(component, scrape.layout, requested);
}

} // namespace leaseline::catalog
