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

/// By its start time. Some stores drop that, and then a counter that fell must tell.
bool hasRestarted(const metrics::Scrape& scrape, const metrics::Scrape& last)
{
    const auto start = valueOf(scrape, metric::processStart);
    const auto lastStart = valueOf(last, metric::processStart);
    if (start && lastStart)
        return std::abs(*start - *lastStart) > catalog::startTolerance;
    for (size_t place = 0; place < last.values.size(); ++place) {
        const auto& key = (*last.layout)[place];
        if (schedulerSeries().neverFalls(metrics::viewOf(key.name))
            && valueOf(scrape, key).value_or(last.values[place]) < last.values[place])
            return true;
    }
    return false;
}

/// A process never loses a counter.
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
    for (size_t place = 0; place < scrape.values.size() && !m_offsets.empty(); ++place) {
        if (const auto offset = m_offsets.find((*scrape.layout)[place]); offset != m_offsets.end())
            scrape.values[place] -= offset->second;
    }
    return scrape;
}

/// A new leader's series of attempts are new too. If they show late, several scrapes' attempts would count in one.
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

/// When a store changes between classic and native histograms, the new buckets hold all that the old ones counted.
void Assembler::rebaseNewBuckets(const metrics::Scrape& scrape)
{
    for (size_t place = 0; place < m_last.values.size(); ++place) {
        const auto& key = (*m_last.layout)[place];
        if (key.name.endsWith("_bucket") && !valueOf(scrape, key))
            m_goneBuckets[key] = m_last.values[place] - m_offsets[key];
    }
    for (size_t place = 0; place < scrape.values.size(); ++place) {
        const auto& key = (*scrape.layout)[place];
        if (key.name.endsWith("_bucket") && !valueOf(m_last, key))
            m_offsets[key] = scrape.values[place] - m_goneBuckets[key];
    }
}

} // namespace leaseline::prometheus
