#include "model/prometheus/answer.h"

#include "model/metrics/exposition.h"

namespace leaseline::prometheus {

namespace {

bool addSample(TimeSeries& series, const kube::Json& pair)
{
    const auto seconds = pair.at(0).number();
    const auto value = metrics::parseNumber(pair.at(1).view());
    if (!seconds || !value || !(*seconds >= 0 && *seconds < 1e11))
        return false;
    const WallTime time(std::chrono::milliseconds(std::llround(*seconds * 1000)));
    if (series.samples.empty() || time > series.samples.back().time)
        series.samples.push_back({time, *value});
    return true;
}

} // namespace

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
        return Error{"the query failed: " + (*json)["error"].text()};
    const auto type = (*json)["data"]["resultType"].view();
    const auto result = (*json)["data"]["result"];
    if ((*json)["status"].view() != "success" || (type != "matrix" && type != "vector" && type != "scalar"))
        return foreign;

    Answer answer;
    // Thanos and Mimir warn, and VictoriaMetrics has a flag. A note on the query itself says nothing of the data.
    for (const auto& warning : (*json)["warnings"].items()) {
        if (answer.partial.isEmpty() && !warning.view().starts_with("PromQL "))
            answer.partial = warning.text();
    }
    if (answer.partial.isEmpty() && (*json)["isPartial"].isTrue())
        answer.partial = "some of its nodes did not answer";

    if (type == "scalar")
        return addSample(answer.series.emplace_back(), result) ? Result<Answer>(answer) : foreign;
    for (const auto& item : result.items()) {
        TimeSeries series;
        for (const auto& [name, value] : item["metric"].members())
            series.labels.emplace(QString::fromUtf8(name.data(), qsizetype(name.size())), value.text());
        const auto pairs = type == "matrix" ? item["values"].items() : std::vector{item["value"]};
        if (!std::ranges::all_of(pairs, [&](const kube::Json& pair) { return addSample(series, pair); }))
            return foreign;
        if (!series.samples.empty())
            answer.series.push_back(std::move(series));
    }
    return answer;
}

} // namespace leaseline::prometheus
