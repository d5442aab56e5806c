#include "tests/support/fakes/fakestore.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace leaseline::test {

namespace {

using Matcher = std::tuple<QString, QRegularExpression, bool>;

std::vector<Matcher> matchersIn(const QString& text)
{
    std::vector<Matcher> matchers;
    for (const auto& match : QRegularExpression("(\\w+)(=~|!=|=)\"([^\"]*)\"").globalMatch(text)) {
        const auto value = match.captured(3).replace("\\\\", "\\");
        const auto pattern = match.captured(2) == u"=~" ? value : QRegularExpression::escape(value);
        matchers.emplace_back(match.captured(1), QRegularExpression(QRegularExpression::anchoredPattern(pattern)),
                              match.captured(2) != u"!=");
    }
    return matchers;
}

QString spelled(double value)
{
    if (std::isinf(value))
        return value > 0 ? "+Inf" : "-Inf";
    return std::isnan(value) ? "NaN" : QString::number(value, 'g', QLocale::FloatingPointShortest);
}

QJsonArray pairOf(WallTime time, const QJsonValue& value)
{
    return {toSeconds(time.time_since_epoch()), value};
}

QJsonObject itemOf(const std::map<QString, QString>& labels, const std::map<WallTime, QJsonValue>& samples)
{
    QJsonObject metric;
    for (const auto& [name, value] : labels)
        metric[name] = value;
    QJsonArray values;
    QJsonArray histograms;
    for (const auto& [time, value] : samples)
        (value.isObject() ? histograms : values).append(pairOf(time, value));
    QJsonObject item{{"metric", metric}};
    if (!values.isEmpty())
        item["values"] = values;
    if (!histograms.isEmpty())
        item["histograms"] = histograms;
    return item;
}

} // namespace

FakeStore::FakeStore(const QString& prefix)
{
    on(prefix + "/api/v1/query", [this](const Call& call) { answer(call); });
}

void FakeStore::add(const QString& name, Labels labels, WallTime time, double value)
{
    labels["__name__"] = name;
    m_series[labels.toStdMap()][std::chrono::floor<std::chrono::milliseconds>(time)] = spelled(value);
}

void FakeStore::addNative(const QString& name, Labels labels, WallTime time, const std::vector<Bucket>& buckets)
{
    constexpr int openLeft = 0;
    QJsonArray inUse;
    int total = 0;
    double sum = 0;
    for (const auto& [lower, upper, count] : buckets) {
        if (count > 0)
            inUse.append(QJsonArray{openLeft, spelled(lower), spelled(upper), spelled(count)});
        total += count;
        sum += count * std::max(0.0, lower);
    }
    labels["__name__"] = name;
    m_series[labels.toStdMap()][std::chrono::floor<std::chrono::milliseconds>(time)] =
        QJsonObject{{"count", spelled(total)}, {"sum", spelled(sum)}, {"buckets", inUse}};
}

void FakeStore::drop(const QString& namePattern, WallTime from, WallTime to)
{
    const QRegularExpression names(QRegularExpression::anchoredPattern(namePattern));
    for (auto& [labels, samples] : m_series) {
        if (labels.at("__name__").contains(names))
            samples.erase(samples.lower_bound(from), samples.lower_bound(to));
    }
}

void FakeStore::scrape(const Labels& target, WallTime time, bool leads, int attempts, double startTime)
{
    const auto put = [&](const QString& name, Labels labels, double value) {
        labels.insert(target);
        if (!name.contains(u"attempt"))
            labels.remove("profile");
        add(name, labels, time, value);
    };
    put("up", {}, 1);
    put("process_start_time_seconds", {}, startTime);
    put("leader_election_master_status", {{"name", "kube-scheduler"}}, leads ? 1 : 0);
    put("scheduler_pending_pods", {{"queue", "active"}}, leads ? 0 : 7);
    put("scheduler_pending_pods", {{"queue", "unschedulable"}}, leads ? 7 : 0);
    put("kubernetes_build_info", {{"git_version", "v1.33.1"}}, 1);
    if (attempts == 0)
        return;
    put("scheduler_schedule_attempts_total", {{"result", "scheduled"}}, attempts);
    for (const char* bound : {"0.01", "+Inf"})
        put("scheduler_scheduling_attempt_duration_seconds_bucket", {{"result", "scheduled"}, {"le", bound}}, attempts);
}

void FakeStore::addScraped(const Labels& target, const QString& name, const Labels& own, WallTime time, double value)
{
    auto labels = target;
    for (auto label = own.begin(); label != own.end(); ++label)
        labels[(target.contains(label.key()) ? "exported_" : "") + label.key()] = label.value();
    add(name, labels, time, value);
}

void FakeStore::scrapeProcess(const Labels& target, WallTime time, double startTime)
{
    add("up", target, time, 1);
    add("process_start_time_seconds", target, time, startTime);
    add("process_resident_memory_bytes", target, time, 1e8);
}

void FakeStore::scrapeApiServer(const Labels& target, WallTime time, int requests, double startTime)
{
    scrapeProcess(target, time, startTime);
    const auto put = [&](const QString& name, Labels own, double value) {
        own.insert({{"component", "apiserver"}, {"scope", "resource"}, {"version", "v1"}});
        addScraped(target, name, own, time, value);
    };
    put("apiserver_request_total",
        {{"verb", "GET"}, {"group", "scheduling.k8s.io"}, {"resource", "priorityclasses"}, {"code", "200"}}, 2);
    // A store keeps no label that is empty, such as the core API's group.
    const Labels call{{"verb", "POST"}, {"resource", "pods"}};
    for (Labels own : {Labels{{"code", "201"}}, Labels{{"code", "201"}, {"dry_run", "All"}}}) {
        own.insert(call);
        put("apiserver_request_total", own, requests / 2.0);
    }
    for (const QString kind : {"sli_", "slo_", ""}) {
        const QString name = "apiserver_request_" + kind + "duration_seconds";
        put(name + "_count", call, requests);
        // The calls take between 0.1 and 0.5 s by the first histogram, and longer by the others.
        for (const double bound : {0.05, 0.1, 0.5, 1.0, 5.0, std::numeric_limits<double>::infinity()}) {
            auto own = call;
            own["le"] = spelled(bound);
            put(name + "_bucket", own, bound >= (kind == u"sli_" ? 0.5 : 1) ? requests : 0);
        }
    }
    addScraped(target, "apiserver_current_inflight_requests", {{"request_kind", "mutating"}}, time, 3);
    addScraped(target, "etcd_request_duration_seconds_count", {{"operation", "create"}}, time, requests);
    addScraped(target, "workqueue_depth", {{"name", "autoregister"}}, time, 99);
    addScraped(target, "rest_client_requests_total", {{"method", "GET"}, {"code", "200"}}, time, requests);
}

void FakeStore::scrapeControllerManager(const Labels& target, WallTime time, bool leads, double startTime)
{
    scrapeProcess(target, time, startTime);
    addScraped(target, "leader_election_master_status", {{"name", "kube-controller-manager"}}, time, leads ? 1 : 0);
    addScraped(target, "kubernetes_build_info", {{"git_version", "v1.33.1"}, {"major", "1"}}, time, 1);
    addScraped(target, "rest_client_requests_total", {{"method", "GET"}, {"code", "200"}, {"host", "192.0.2.9:6443"}},
               time, 5);
    addScraped(target, "apiserver_audit_event_total", {}, time, 0);
    if (!leads)
        return;
    addScraped(target, "workqueue_depth", {{"name", "deployment"}}, time, 4);
    addScraped(target, "workqueue_depth", {{"name", "garbage_collector_attempt_to_delete"}}, time, 0);
}

void FakeStore::scrapeEtcd(const Labels& target, WallTime time, int pendingProposals, double startTime)
{
    scrapeProcess(target, time, startTime);
    addScraped(target, "etcd_server_id", {{"server_id", QString::number(qHash(target["instance"]), 16)}}, time, 1);
    add("etcd_server_has_leader", target, time, 1);
    add("etcd_server_proposals_pending", target, time, pendingProposals);
}

FakeStore::Labels FakeStore::targetOn(const QString& host, const Labels& more)
{
    Labels labels{{"job", "kube-scheduler"},
                  {"instance", "192.0.2." + host.right(1) + ":10259"},
                  {"pod", "kube-scheduler-" + host}};
    labels.insert(more);
    return labels;
}

bool FakeStore::refuses(const Call& call, const QString& query) const
{
    const auto refuse = [&](int status, const QJsonObject& body) {
        call.answer(status, QJsonDocument(body).toJson());
        return true;
    };
    for (const auto& [name, value] : call.query.queryItems()) {
        if (product == Product::Google && name != u"query" && name != u"time" && name != u"timeout")
            return refuse(400, {{"error", QJsonObject{{"code", 400},
                                                      {"message", "Unknown name " + name},
                                                      {"status", "INVALID_ARGUMENT"}}}});
    }
    if (product == Product::Google && query.contains(u"__name__=~"))
        return refuse(400, {{"status", "error"}, {"error", "=~ is an unsupported matchtype for the __name__ label"}});
    if (product == Product::Azure && query.contains(u"__name__=~"))
        return refuse(501, {{"status", "error"}, {"error", "Metric name only support equality(=) filter."}});
    return false;
}

FakeStore::Series FakeStore::select(const QString& matchers, WallTime after, WallTime until) const
{
    const auto all = matchersIn(matchers);
    Series selected;
    for (const auto& [names, samples] : m_series) {
        const Labels labels(names);
        const auto fits = [&](const Matcher& each) {
            return std::get<1>(each).match(labels[std::get<0>(each)]).hasMatch() == std::get<2>(each);
        };
        if (samples.upper_bound(after) != samples.upper_bound(until) && std::ranges::all_of(all, fits))
            selected[names].insert(samples.upper_bound(after), samples.upper_bound(until));
    }
    return selected;
}

/// Each series follows the replica that has its first sample, as in Thanos while neither has a gap.
FakeStore::Series FakeStore::deduplicated(const Series& all)
{
    Series merged;
    for (const auto& [withReplica, samples] : all) {
        auto labels = withReplica;
        labels.erase("prometheus_replica");
        auto& kept = merged[labels];
        if (kept.empty() || samples.begin()->first < kept.begin()->first)
            kept = samples;
    }
    return merged;
}

void FakeStore::answer(const Call& call)
{
    const auto query = queryOf(call);
    if (refuses(call, query))
        return;
    const WallTime until(std::chrono::milliseconds(std::llround(1000 * call.query.queryItemValue("time").toDouble())));
    const bool counts = query.startsWith("count_over_time");
    QJsonArray result = query == u"time()" ? pairOf(wallNow() + clockAhead, "0") : QJsonArray();
    for (const auto& selector : QRegularExpression("\\{([^}]*)\\}\\[(\\d+)ms\\]").globalMatch(query)) {
        auto selected =
            select(selector.captured(1), until - std::chrono::milliseconds(selector.captured(2).toLongLong()), until);
        if (product == Product::Thanos && call.query.queryItemValue("dedup") != u"false")
            selected = deduplicated(selected);
        for (const auto& [withName, samples] : selected) {
            auto labels = withName;
            labels.erase("__name__");
            auto item = counts ? itemOf(labels, {}) : itemOf(withName, samples);
            if (counts)
                item["value"] = pairOf(until, spelled(double(samples.size())));
            result.append(item);
        }
    }
    auto body = extra;
    body["status"] = "success";
    body["data"] = QJsonObject{{"resultType", query == u"time()" ? "scalar"
                                              : counts           ? "vector"
                                                                 : "matrix"},
                               {"result", result}};
    const auto bytes = QJsonDocument(body).toJson(QJsonDocument::Compact);
    mostBytes = std::max(mostBytes, bytes.size());
    call.answer(200, bytes);
}

QString queryOf(const Call& call)
{
    return call.query.queryItemValue("query", QUrl::FullyDecoded);
}

} // namespace leaseline::test
