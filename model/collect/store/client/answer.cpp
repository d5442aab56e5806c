#include "model/collect/store/client/answer.h"

#include "model/base/text.h"
#include "model/collect/store/client/nativehistogram.h"
#include "model/metrics/exposition.h"

#include <QHashFunctions>
#include <QLocale>

#include <cmath>
#include <unordered_map>

namespace leaseline::prometheus {

namespace {

bool addSample(TimeSeries& series, const kube::Json& pair)
{
    const auto time = sampleTimeOf(pair);
    const auto value = metrics::parseNumber(pair.at(1).view());
    if (time && value)
        series.samples.push_back({*time, *value});
    return time && value;
}

/// An API server's thousands of series have only a few hundred different names and values in their labels. So each of
/// those is converted once, and then shared.
class LabelTexts {
public:
    const QString& name(std::string_view text)
    {
        const auto [known, isNew] = m_names.try_emplace(text);
        if (isNew)
            known->second = QString::fromUtf8(QByteArrayView(text));
        return known->second;
    }

    const QString& value(const kube::Json& json, bool isBound)
    {
        const auto [known, isNew] = (isBound ? m_bounds : m_values).try_emplace(json.view());
        if (isNew) {
            // Prometheus 3 stores the bound `1` as `1.0`, so one series has both spellings around an upgrade.
            const auto bound = isBound ? metrics::parseNumber(json.view()) : std::nullopt;
            known->second = bound ? spellBound(*bound) : json.text();
        }
        return known->second;
    }

private:
    /// The keys point into the parsed answer.
    std::unordered_map<std::string_view, QString> m_names;
    std::unordered_map<std::string_view, QString> m_values;
    std::unordered_map<std::string_view, QString> m_bounds;
};

Labels labelsIn(const kube::Json& metric, LabelTexts& texts)
{
    Labels labels;
    for (const auto& [name, value] : metric.members())
        labels.emplace_hint(labels.end(), texts.name(name), texts.value(value, name == "le"));
    return labels;
}

/// One item of a result may have both plain samples and native histograms.
bool addSeries(std::vector<TimeSeries>& all, const kube::Json& item, bool isMatrix, LabelTexts& texts)
{
    const auto pairsOf = [&](const char* several, const char* one) {
        return isMatrix ? item[several].items() : std::vector(item[one].exists() ? 1 : 0, item[one]);
    };
    TimeSeries series{labelsIn(item["metric"], texts)};
    if (!std::ranges::all_of(pairsOf("values", "value"), [&](const auto& pair) { return addSample(series, pair); }))
        return false;
    if (const auto histograms = pairsOf("histograms", "histogram"); !histograms.empty()) {
        auto classic = classicSeriesOf(series.labels, histograms);
        if (!classic)
            return false;
        std::ranges::move(*classic, std::back_inserter(all));
    }
    all.push_back(std::move(series));
    return true;
}

std::vector<TimeSeries> tidied(std::vector<TimeSeries> all)
{
    std::vector<TimeSeries> distinct;
    std::unordered_multimap<size_t, size_t> indexesByHash;
    for (auto& series : all) {
        const size_t hash = qHashRange(series.labels.begin(), series.labels.end());
        const auto [first, last] = indexesByHash.equal_range(hash);
        const auto same = std::find_if(first, last, [&](const auto& entry) {
            const auto& known = distinct[entry.second];
            return known.isFromNative == series.isFromNative && known.labels == series.labels;
        });
        if (same != last) {
            std::ranges::copy(series.samples, std::back_inserter(distinct[same->second].samples));
        } else {
            indexesByHash.emplace(hash, distinct.size());
            distinct.push_back(std::move(series));
        }
    }
    for (auto& series : distinct) {
        auto& samples = series.samples;
        // VictoriaMetrics gives the marker at a series' end as a sample, with the value NaN.
        std::erase_if(samples, [](const Sample& sample) { return std::isnan(sample.value); });
        if (!std::ranges::is_sorted(samples, {}, &Sample::time))
            std::ranges::stable_sort(samples, {}, &Sample::time);
        const auto isAtSameTime = [](const Sample& one, const Sample& other) { return one.time == other.time; };
        samples.erase(std::unique(samples.begin(), samples.end(), isAtSameTime), samples.end());
    }
    std::erase_if(distinct, [](const TimeSeries& series) { return series.samples.empty(); });
    return distinct;
}

/// Why the result is partial, or nothing if it is whole. Thanos and Mimir say so in a warning, and VictoriaMetrics sets
/// a flag.
QString whatIsMissing(const kube::Json& answer)
{
    for (const auto& warning : answer["warnings"].items()) {
        // Two warnings don't mean that data is missing: a remark on the PromQL, and Thanos's that none of its stores
        // has such labels or times.
        if (!warning.view().starts_with("PromQL ") && !warning.view().starts_with("No StoreAPIs matched"))
            return plainMessage(warning.text());
    }
    return answer["isPartial"].isTrue() ? "some of its nodes did not answer" : QString();
}

} // namespace

std::optional<WallTime> sampleTimeOf(const kube::Json& pair)
{
    const auto seconds = pair.at(0).number();
    if (!seconds || !(*seconds >= 0 && *seconds < 1e11))
        return std::nullopt;
    return WallTime(std::chrono::milliseconds(std::llround(*seconds * 1000)));
}

QString spellBound(double bound)
{
    if (std::isinf(bound))
        return bound > 0 ? "+Inf" : "-Inf";
    return QString::number(bound, 'g', QLocale::FloatingPointShortest);
}

std::optional<double> TimeSeries::valueAt(WallTime time) const
{
    const auto sample = std::ranges::lower_bound(samples, time, {}, &Sample::time);
    return sample != samples.end() && sample->time == time ? std::optional(sample->value) : std::nullopt;
}

QString TimeSeries::label(const QString& name) const
{
    const auto found = labels.find(name);
    return found != labels.end() ? found->second : QString();
}

QString TimeSeries::ownLabel(const QString& name) const
{
    const auto renamed = label("exported_" + name);
    return renamed.isEmpty() ? label(name) : renamed;
}

Result<Answer> parseAnswer(kube::JsonParser& parser, QByteArrayView body)
{
    const auto json = parser.parse(body);
    if (!json)
        return json.error();
    const Error foreign{"the answer is not one of the Prometheus API"};
    if ((*json)["status"].view() == "error")
        return Error{"the query failed: " + plainMessage((*json)["error"].text())};
    const auto type = (*json)["data"]["resultType"].view();
    const auto result = (*json)["data"]["result"];
    if ((*json)["status"].view() != "success" || (type != "matrix" && type != "vector" && type != "scalar"))
        return foreign;

    std::vector<TimeSeries> series;
    LabelTexts texts;
    const auto add = [&](const kube::Json& item) { return addSeries(series, item, type == "matrix", texts); };
    if (type == "scalar" ? !addSample(series.emplace_back(), result) : !std::ranges::all_of(result.items(), add))
        return foreign;
    return Answer{tidied(std::move(series)), whatIsMissing(*json)};
}

} // namespace leaseline::prometheus
