#include "model/collect/store/scrapes/assembler.h"

#include "model/catalog/scrapeindex.h"

#include <set>

namespace leaseline::prometheus {

namespace {

/// Counters that are missing from more scrapes than this were dropped on purpose.
constexpr int mostIncompleteInARow = 3;
/// VictoriaMetrics shows a new series some seconds later than a new sample of an old one.
constexpr Duration newSeriesDelay = 15s;

/// The names of the histograms that the store has in both forms. Only the classic one counts then.
std::set<QByteArray> namesInBothForms(const KeyedSeries& all, WallTime time)
{
    std::set<QByteArray> native;
    for (const auto& [key, parts] : all) {
        if (std::ranges::any_of(parts, &TimeSeries::isFromNative))
            native.insert(key.name);
    }
    std::set<QByteArray> both;
    const auto isClassic = [&](const TimeSeries* series) { return !series->isFromNative && series->valueAt(time); };
    for (const auto& [key, parts] : all) {
        if (native.contains(key.name) && std::ranges::any_of(parts, isClassic))
            both.insert(key.name);
    }
    return both;
}

std::optional<size_t> positionOf(const metrics::Scrape& scrape, const metrics::SeriesKey& key)
{
    const auto found = std::ranges::lower_bound(*scrape.layout, key, std::less());
    return found != scrape.layout->end() && *found == key ? std::optional(size_t(found - scrape.layout->begin()))
                                                          : std::nullopt;
}

/// Where `scrape` has the series that `other` has at this position.
std::optional<size_t> positionOf(const metrics::Scrape& scrape, const metrics::Scrape& other, size_t position)
{
    return scrape.layout == other.layout ? position : positionOf(scrape, (*other.layout)[position]);
}

std::optional<double> valueOf(const metrics::Scrape& scrape, MetricId id, const char* suffix = "")
{
    const auto position = positionOf(scrape, metrics::SeriesKey{newestName(id) + suffix});
    return position ? std::optional(scrape.values[*position]) : std::nullopt;
}

bool hasSeriesOf(const metrics::Scrape& scrape, MetricId id)
{
    const auto name = newestName(id);
    return std::ranges::any_of(*scrape.layout, [&](const auto& key) { return key.name.startsWith(name); });
}

} // namespace

Sums sumsAt(const KeyedSeries& all, WallTime time, const metrics::Scrape& last)
{
    const auto inBothForms = namesInBothForms(all, time);
    std::vector<const metrics::SeriesKey*> keys;
    Sums sums{{last.layout}};
    for (const auto& [key, parts] : all) {
        double sum = 0;
        int count = 0;
        for (const auto* series : parts) {
            const auto value = series->valueAt(time);
            if (value && !(series->isFromNative && inBothForms.contains(key.name))) {
                sum += *value;
                ++count;
            }
        }
        if (count > 0) {
            keys.push_back(&key);
            sums.scrape.values.push_back(sum);
            sums.parts.push_back(count);
        }
    }
    if (!std::ranges::equal(keys, *last.layout, [](const auto* one, const auto& other) { return *one == other; })) {
        auto layout = std::make_shared<metrics::Layout>();
        for (const auto* key : keys)
            layout->push_back(*key);
        sums.scrape.layout = layout;
    }
    return sums;
}

/// Goes by the process's start time. Where a store drops that metric, a counter that fell shows the restart.
bool Assembler::hasRestarted(const Sums& now) const
{
    const auto& last = m_last.scrape;
    const auto start = valueOf(now.scrape, metric::processStart);
    const auto lastStart = valueOf(last, metric::processStart);
    if (start && lastStart)
        return std::abs(*start - *lastStart) > catalog::startTolerance;
    for (size_t before = 0; before < last.values.size(); ++before) {
        const auto position = positionOf(now.scrape, last, before);
        if (position && now.scrape.values[*position] < last.values[before]
            && now.parts[*position] >= m_last.parts[before]
            && m_series->recorded().neverFalls(metrics::viewOf((*last.layout)[before].name)))
            return true;
    }
    return false;
}

/// A running process never stops exposing a counter, so a missing one means that the scrape is incomplete.
bool Assembler::lacksACounter(const Sums& now) const
{
    const auto& last = m_last.scrape;
    for (size_t before = 0; before < last.values.size(); ++before) {
        const auto position = positionOf(now.scrape, last, before);
        if ((!position || now.parts[*position] < m_last.parts[before])
            && m_series->recorded().neverFalls(metrics::viewOf((*last.layout)[before].name)))
            return true;
    }
    return false;
}

std::optional<metrics::Scrape> Assembler::scrapeAt(const KeyedSeries& series, WallTime time, bool isPartial)
{
    auto now = sumsAt(series, time, m_last.scrape);
    if (std::ranges::none_of(*now.scrape.layout, [this](const auto& key) { return m_series->isOwnName(key.name); })
        || (isPartial && m_last.parts.empty()))
        return std::nullopt;
    if (hasRestarted(now)) {
        *this = Assembler(*m_series);
    } else if (lacksACounter(now)) {
        if (isPartial || m_incompleteInARow++ < mostIncompleteInARow)
            return std::nullopt;
        rebase(now);
    }
    if (awaitsFirstSeries(now.scrape, time))
        return std::nullopt;

    m_last = now;
    m_incompleteInARow = 0;
    for (const auto& [key, offset] : m_offsets) {
        if (const auto position = positionOf(now.scrape, key))
            now.scrape.values[*position] -= offset;
    }
    return std::move(now.scrape);
}

/// A new leader's first work creates new series, which a store may show late. The scrapes before they show are refused,
/// or the work of several scrapes would all count in one.
bool Assembler::awaitsFirstSeries(const metrics::Scrape& scrape, WallTime time)
{
    const auto& inStores = m_series->inStores();
    const auto work = inStores.firstWork ? valueOf(scrape, *inStores.firstWork, "_count") : std::nullopt;
    if (m_wasIdle && work > 0
        && std::ranges::none_of(inStores.createdByFirstWork, [&](MetricId id) { return hasSeriesOf(scrape, id); })) {
        m_awaitedSince = m_awaitedSince.value_or(time);
        if (time - *m_awaitedSince < newSeriesDelay)
            return true;
    }
    m_wasIdle = work == 0;
    return false;
}

/// Sets offsets, so that a change in what the store keeps looks like neither an increase nor a restart. When it changes
/// between classic and native histograms, the new buckets start with all that the old ones had counted. When it drops
/// one of the series that we add up, the sum falls.
void Assembler::rebase(const Sums& now)
{
    const auto& last = m_last.scrape;
    for (size_t before = 0; before < last.values.size(); ++before) {
        const auto& key = (*last.layout)[before];
        const auto position = positionOf(now.scrape, key);
        if (!position && key.name.endsWith("_bucket"))
            m_goneBuckets[key] = last.values[before] - m_offsets[key];
        else if (position && now.parts[*position] < m_last.parts[before]
                 && m_series->recorded().typeOf(metrics::viewOf(key.name)) != catalog::MetricType::Gauge)
            m_offsets[key] += now.scrape.values[*position] - last.values[before];
    }
    for (size_t position = 0; position < now.scrape.values.size(); ++position) {
        const auto& key = (*now.scrape.layout)[position];
        if (key.name.endsWith("_bucket") && !positionOf(last, key))
            m_offsets[key] = now.scrape.values[position] - m_goneBuckets[key];
    }
}

} // namespace leaseline::prometheus
