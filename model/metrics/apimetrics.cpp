#include "model/metrics/apimetrics.h"

#include "model/metrics/exposition.h"
#include "model/metrics/schedulernames.h"

#include <QByteArrayList>

namespace leaseline::metrics {

namespace {

constexpr std::string_view requestsName = "apiserver_request_total";
constexpr std::string_view rejectedName = "apiserver_flowcontrol_rejected_requests_total";
constexpr std::string_view inFlightName = "apiserver_current_inflight_requests";
constexpr std::array<std::string_view, 1> etcdFamilies{"etcd_request_duration_seconds"};
/// The objectives are set on the first, which leaves out the time in webhooks and queues. Older releases lack it.
constexpr std::array<std::string_view, 3> callFamilies{"apiserver_request_sli_duration_seconds",
                                                       "apiserver_request_slo_duration_seconds",
                                                       "apiserver_request_duration_seconds"};

bool isBucketOf(std::span<const std::string_view> families, std::string_view name)
{
    constexpr std::string_view suffix = "_bucket";
    return name.ends_with(suffix)
           && std::ranges::find(families, name.substr(0, name.size() - suffix.size())) != families.end();
}

bool isWanted(std::string_view name)
{
    return name == requestsName || name == rejectedName || name == inFlightName || name == names::startTime
           || name == names::cpuSeconds || isBucketOf(etcdFamilies, name) || isBucketOf(callFamilies, name);
}

/// `single`, `list`, or nothing for a call that the objectives leave out.
QByteArray callOf(const SeriesKey& key)
{
    static const QByteArrayList longRunning{"log", "exec", "attach", "portforward", "proxy"};
    const auto verb = key.label("verb");
    if (key.label("resource").isEmpty() || verb.startsWith("WATCH") || verb == "CONNECT" || verb == "DELETECOLLECTION"
        || longRunning.contains(key.label("subresource")))
        return {};
    return verb == "LIST" ? "list" : "single";
}

std::optional<SeriesKey> condensed(const SeriesKey& key)
{
    const auto name = viewOf(key.name);
    if (name == requestsName)
        return SeriesKey{key.name, {{"code", key.label("code")}}};
    if (name == inFlightName)
        return SeriesKey{key.name, {{"kind", key.label("request_kind") + key.label("requestKind")}}};
    if (isBucketOf(etcdFamilies, name))
        return SeriesKey{key.name, {{"le", key.label("le")}}};
    if (!isBucketOf(callFamilies, name))
        return SeriesKey{key.name};
    if (const auto call = callOf(key); !call.isEmpty())
        return SeriesKey{key.name, {{"call", call}, {"le", key.label("le")}}};
    return std::nullopt;
}

auto isCall(const char* kind)
{
    return [kind](const SeriesKey& key) { return key.label("call") == kind; };
}

} // namespace

Result<Scrape> condenseApiMetrics(std::string_view body)
{
    std::map<SeriesKey, double> sums;
    const auto error = forEachSample(body, isWanted, [&](std::string_view series, double value) {
        if (const auto key = condensed(keyOf(series)))
            sums[*key] += value;
        return sums.size();
    });
    if (error)
        return *error;
    Layout layout;
    std::vector<double> values;
    for (const auto& [key, sum] : sums) {
        layout.push_back(key);
        values.push_back(sum);
    }
    return Scrape{std::make_shared<Layout>(std::move(layout)), std::move(values)};
}

ApiIndex::ApiIndex(std::shared_ptr<const Layout> series)
    : ProcessIndex(std::move(series))
    , requests(*layout, {requestsName}, "code")
    , rejected(*layout, {rejectedName})
    , inFlight(*layout, {inFlightName}, "kind")
    , etcdLatency(*layout, etcdFamilies, [](const SeriesKey&) { return true; })
    , singleLatency(*layout, callFamilies, isCall("single"))
    , listLatency(*layout, callFamilies, isCall("list"))
{
}

} // namespace leaseline::metrics
