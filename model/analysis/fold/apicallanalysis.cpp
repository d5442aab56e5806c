#include "model/analysis/fold/apicallanalysis.h"

#include "model/base/text.h"
#include "model/metrics/exposition.h"

#include <cmath>

namespace leaseline::analysis {

namespace {

/// A 429 also answers an eviction that a budget forbids, and a list while a watch cache fills. Only where priority and
/// fairness is off is there no better count.
double rejectionsIn(const ReplicaScrape& current)
{
    const auto& index = current.index;
    const auto byFairness = index.sum(metric::apiRejections, current.increase());
    if (index.has(metric::apiSeatLimit))
        return byFairness.value_or(0);
    return std::max(byFairness, index.sum(metric::apiResponses, current.increase(), "429")).value_or(0);
}

/// The name of the buckets of the first of the row's names that the layout has.
QByteArray latencyNameIn(const metrics::Layout& layout)
{
    for (const auto name : catalog::metricOf(metric::apiCallLatency).names) {
        QByteArray buckets = QByteArrayView(name).toByteArray() + "_bucket";
        if (std::ranges::count(layout, buckets, &metrics::SeriesKey::name) > 0)
            return buckets;
    }
    return {};
}

} // namespace

size_t ApiCallAnalysis::kindOf(const metrics::SeriesKey& key, bool hasOldScope)
{
    const auto text = [&](const char* label) { return plainLine(QString::fromUtf8(key.label(label)), 100); };
    const auto [entry, isNew] = m_kinds.try_emplace(
        {text("verb"), text("group"), text("resource"), text("subresource"), text("scope"), hasOldScope},
        m_kinds.size());
    if (isNew)
        m_calls.kinds.push_back(entry->first);
    return entry->second;
}

ApiCallAnalysis::Index ApiCallAnalysis::indexOf(const std::shared_ptr<const metrics::Layout>& layout)
{
    const auto latencyName = latencyNameIn(*layout);
    const auto responsesName = catalog::metricOf(metric::apiResponses).names.front();
    const auto isBound = [](const metrics::Label& label) { return label.name == "le"; };
    const bool hasOldScopes = std::ranges::any_of(*layout, [](const metrics::SeriesKey& key) {
        return key.label("verb") == "PUT" && key.label("scope") == "namespace";
    });
    Index index{layout};
    std::map<size_t, Index::Latency> latencies;
    // The buckets of one call mostly follow each other, and then its labels are read only once.
    const metrics::SeriesKey* last = nullptr;
    size_t kind = 0;
    for (size_t position = 0; position < layout->size(); ++position) {
        const auto& key = (*layout)[position];
        const bool isBucket = key.name == latencyName;
        if ((!isBucket && metrics::viewOf(key.name) != responsesName) || !catalog::isTimedCall(key))
            continue;
        if (last == nullptr || !std::ranges::equal(last->labels, key.labels, [&](const auto& one, const auto& other) {
                return one == other || (isBound(one) && isBound(other));
            }))
            kind = kindOf(key, hasOldScopes);
        last = &key;
        if (!isBucket) {
            const auto code = plainLine(QString::fromUtf8(key.label("code")), 10);
            const auto [entry, isNew] = m_outcomes.try_emplace({kind, code}, m_outcomes.size());
            if (isNew)
                m_calls.outcomes.push_back({kind, code});
            index.responses.emplace_back(entry->second, position);
        } else if (const auto bound = metrics::parseNumber(metrics::viewOf(key.label("le")));
                   bound && !std::isnan(*bound)) {
            latencies[kind].buckets.emplace_back(*bound, position);
        }
    }
    for (auto& [number, latency] : latencies) {
        latency.kind = QString::number(number);
        latency.call = m_calls.kinds[number];
        latency.objective = latency.call.objective();
        std::ranges::sort(latency.buckets);
        index.latencies.push_back(std::move(latency));
    }
    return index;
}

void ApiCallAnalysis::add(const ReplicaScrape& current)
{
    const auto name = current.replica();
    const auto& scraped = current.scraped;
    auto& replica =
        m_calls.replicas.try_emplace(name, ApiCalls::Replica{scraped.target.name, scraped.started}).first->second;
    // A large answer takes a while, and its counters were read near its start.
    const Instant before = replica.lastAsked;
    const Instant asked = replica.lastAsked = std::max(before, scraped.started);
    if (!current.hasIncrease)
        return;
    const Instant since = current.step.isNew ? std::clamp(current.span.from, before, asked) : before;
    replica.intervals.push_back({{since, asked}, current.timed, rejectionsIn(current)});

    auto& index = m_indexes[name];
    if (index.layout != current.scraped.scrape.layout)
        index = indexOf(current.scraped.scrape.layout);
    const auto increase = current.increase();
    for (const auto& [outcome, position] : index.responses) {
        if (increase[position] > 0)
            replica.responses.add(asked, outcome, increase[position]);
    }
    std::vector<metrics::Histogram::CumulativeBucket> cumulative;
    auto& slowest = m_slowest[name] = {{since, asked}};
    for (const auto& [kind, call, objective, buckets] : index.latencies) {
        if (increase[buckets.back().second] == 0)
            continue;
        cumulative.clear();
        for (const auto& [bound, position] : buckets)
            cumulative.push_back({bound, increase[position]});
        const auto latency = metrics::Histogram::fromCumulative(cumulative);
        replica.latencies.add(asked, kind, latency);
        const auto p99 = latency.quantile(0.99);
        if (objective != nullptr && p99 && p99->value > slowest.p99[objective].value
            && latency.count() > double(m_calls.ownCallsIn(call, slowest.span).size()))
            slowest.p99[objective] = *p99;
    }
    if (current.timed)
        chartSlowest(current.span.to);
    else
        m_families[metric::apiSlowestCall].interrupt();
}

/// The replicas are scraped at different moments, so each point is the highest of their latest intervals.
void ApiCallAnalysis::chartSlowest(Instant time)
{
    for (const auto& [objective, line] :
         {std::pair(&catalog::singleObjectObjective, "single objects"), {&catalog::listObjective, "lists"}}) {
        metrics::Quantile highest;
        for (auto& [replica, slowest] : m_slowest) {
            const bool isRecent = time - slowest.span.to < std::max<Duration>(slowest.span.length(), 5s);
            if (const auto p99 = slowest.p99[objective]; isRecent && p99.value > highest.value)
                highest = p99;
        }
        auto& series = m_families[metric::apiSlowestCall].series[line];
        highest.value > 0 ? series.add(time, highest.value, highest.aboveTopBucket) : series.interrupt();
    }
}

} // namespace leaseline::analysis
