#include "model/collect/store/scrapes/assembler.h"

#include "model/catalog/scrapeindex.h"
#include "model/collect/store/scrapes/schedulerseries.h"
#include "model/collect/store/scrapes/targets.h"
#include "model/metrics/exposition.h"

namespace leaseline::prometheus {

namespace {

/// Counters that are missing from more scrapes than this were dropped on purpose.
constexpr int mostIncompleteInARow = 3;
/// VictoriaMetrics shows a new series some seconds later than a new sample of an old one.
constexpr Duration newSeriesDelay = 15s;

/// Shares the layout of the last scrape if it has the same series.
metrics::Scrape valuesAt(const KeyedSeries& all, WallTime time, const std::shared_ptr<const metrics::Layout>& last)
{
    // A store may keep a histogram in both forms. Only the classic one counts then.
    std::set<QByteArray> classicNames;
    if (std::ranges::any_of(all, [](const auto& each) { return each.second->isFromNative; })) {
        for (const auto& [key, series] : all) {
            if (!series->isFromNative && series->valueAt(time))
                classicNames.insert(key.name);
        }
    }

    std::vector<const metrics::SeriesKey*> keys;
    metrics::Scrape scrape{last};
    for (const auto& [key, series] : all) {
        const auto value = series->valueAt(time);
        if (!value || (series->isFromNative && classicNames.contains(key.name)))
            continue;
        if (keys.empty() || *keys.back() != key) {
            keys.push_back(&key);
            scrape.values.push_back(0);
        }
        scrape.values.back() += *value;
    }
    if (!std::ranges::equal(keys, *last, [](const auto* one, const auto& other) { return *one == other; })) {
        auto layout = std::make_shared<metrics::Layout>();
        for (const auto* key : keys)
            layout->push_back(*key);
        scrape.layout = layout;
    }
    return scrape;
}

std::optional<double> valueOf(const metrics::Scrape& scrape, const metrics::SeriesKey& key)
{
    const auto found = std::ranges::lower_bound(*scrape.layout, key, std::less());
    return found != scrape.layout->end() && *found == key
               ? std::optional(scrape.values[size_t(found - scrape.layout->begin())])
               : std::nullopt;
}

std::optional<double> valueOf(const metrics::Scrape& scrape, MetricId id, const char* suffix = "")
{
    return valueOf(scrape, metrics::SeriesKey{newestName(id) + suffix});
}

bool hasSeriesOf(const metrics::Scrape& scrape, MetricId id)
{
    const auto name = newestName(id);
    return std::ranges::any_of(*scrape.layout, [&](const auto& key) { return key.name.startsWith(name); });
}

/// Goes by the process's start time. Where a store drops that metric, a counter that fell shows the restart.
bool hasRestarted(const metrics::Scrape& scrape, const metrics::Scrape& last)
{
    const auto start = valueOf(scrape, metric::processStart);
    const auto lastStart = valueOf(last, metric::processStart);
    if (start && lastStart)
        return std::abs(*start - *lastStart) > catalog::startTolerance;
    for (size_t position = 0; position < last.values.size(); ++position) {
        const auto& key = (*last.layout)[position];
        if (schedulerSeries().neverFalls(metrics::viewOf(key.name))
            && valueOf(scrape, key).value_or(last.values[position]) < last.values[position])
            return true;
    }
    return false;
}

/// A running process never stops exposing a counter, so a missing one means that the scrape is incomplete.
bool lacksACounter(const metrics::Scrape& scrape, const metrics::Scrape& last)
{
    return scrape.layout != last.layout && std::ranges::any_of(*last.layout, [&](const metrics::SeriesKey& key) {
               return schedulerSeries().neverFalls(metrics::viewOf(key.name)) && !valueOf(scrape, key);
           });
}

} // namespace

KeyedSeries keyed(const std::vector<const TimeSeries*>& series)
{
    KeyedSeries all;
    for (const auto* each : series) {
        if (all.size() < metrics::seriesLimit)
            all.emplace(schedulersKeyOf(*each), each);
    }
    return all;
}

std::optional<metrics::Scrape> Assembler::scrapeAt(const KeyedSeries& series, WallTime time, bool isPartial)
{
    auto scrape = valuesAt(series, time, m_last.layout);
    if (std::ranges::none_of(*scrape.layout, [](const auto& key) { return isSchedulersOwn(key.name); })
        || (isPartial && m_last.values.empty()))
        return std::nullopt;
    if (hasRestarted(scrape, m_last)) {
        *this = {};
    } else if (lacksACounter(scrape, m_last)) {
        if (isPartial || m_incompleteInARow++ < mostIncompleteInARow)
            return std::nullopt;
        rebaseNewBuckets(scrape);
    }
    if (awaitsFirstAttempts(scrape, time))
        return std::nullopt;

    m_last = scrape;
    m_incompleteInARow = 0;
    for (size_t position = 0; position < scrape.values.size() && !m_offsets.empty(); ++position) {
        if (const auto offset = m_offsets.find((*scrape.layout)[position]); offset != m_offsets.end())
            scrape.values[position] -= offset->second;
    }
    return scrape;
}

/// A new leader's first attempts create new series, which a store may show late. The scrapes before they show are
/// refused, or the attempts of several scrapes would all count in one.
bool Assembler::awaitsFirstAttempts(const metrics::Scrape& scrape, WallTime time)
{
    const auto tries = valueOf(scrape, metric::algorithmLatency, "_count");
    if (m_wasIdle && tries > 0 && !hasSeriesOf(scrape, metric::attempts)
        && !hasSeriesOf(scrape, metric::attemptLatency)) {
        m_awaitedSince = m_awaitedSince.value_or(time);
        if (time - *m_awaitedSince < newSeriesDelay)
            return true;
    }
    m_wasIdle = tries == 0;
    return false;
}

/// When a store changes between classic and native histograms, the new buckets start with all that the old ones had
/// counted. This sets offsets so that it does not look like an increase.
void Assembler::rebaseNewBuckets(const metrics::Scrape& scrape)
{
    for (size_t position = 0; position < m_last.values.size(); ++position) {
        const auto& key = (*m_last.layout)[position];
        if (key.name.endsWith("_bucket") && !valueOf(scrape, key))
            m_goneBuckets[key] = m_last.values[position] - m_offsets[key];
    }
    for (size_t position = 0; position < scrape.values.size(); ++position) {
        const auto& key = (*scrape.layout)[position];
        if (key.name.endsWith("_bucket") && !valueOf(m_last, key))
            m_offsets[key] = scrape.values[position] - m_goneBuckets[key];
    }
}

} // namespace leaseline::prometheus
