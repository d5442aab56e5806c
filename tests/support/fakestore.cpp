#include "tests/support/fakestore.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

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

QJsonArray pairOf(WallTime time, double value)
{
    return {toSeconds(time.time_since_epoch()), QString::number(value, 'f', 3)};
}

} // namespace

FakeStore::FakeStore(const QString& prefix)
{
    on(prefix + "/api/v1/query", [this](const Call& call) { answer(call); });
}

void FakeStore::add(const QString& name, Labels labels, WallTime time, double value)
{
    labels["__name__"] = name;
    m_series[labels.toStdMap()][std::chrono::floor<std::chrono::milliseconds>(time)] = value;
}

void FakeStore::scrape(const Labels& target, WallTime time, bool leads, int attempts, double startTime)
{
    const auto put = [&](const QString& name, Labels labels, double value) {
        labels.insert(target);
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

FakeStore::Labels FakeStore::targetOn(const QString& host, const Labels& more)
{
    Labels labels{{"job", "kube-scheduler"},
                  {"instance", "192.0.2." + host.right(1) + ":10259"},
                  {"pod", "kube-scheduler-" + host}};
    labels.insert(more);
    return labels;
}

void FakeStore::answer(const Call& call)
{
    const auto query = call.query.queryItemValue("query", QUrl::FullyDecoded);
    const WallTime until(std::chrono::milliseconds(std::llround(1000 * call.query.queryItemValue("time").toDouble())));
    const bool counts = query.startsWith("count_over_time");
    QJsonArray result = query == u"time()" ? pairOf(wallNow() + clockAhead, 0) : QJsonArray();
    for (const auto& selector : QRegularExpression("\\{([^}]*)\\}\\[(\\d+)ms\\]").globalMatch(query)) {
        const auto matchers = matchersIn(selector.captured(1));
        const Duration range = std::chrono::milliseconds(selector.captured(2).toLongLong());
        for (const auto& entry : m_series) {
            const Labels labels(entry.first);
            const auto fits = [&](const Matcher& each) {
                return std::get<1>(each).match(labels[std::get<0>(each)]).hasMatch() == std::get<2>(each);
            };
            if (!std::ranges::all_of(matchers, fits))
                continue;
            QJsonArray values;
            for (auto sample = entry.second.upper_bound(until - range); sample != entry.second.upper_bound(until);
                 ++sample)
                values.append(pairOf(sample->first, sample->second));
            QJsonObject metric;
            for (const auto& [name, value] : entry.first)
                metric[name] = value;
            if (counts)
                metric.remove("__name__");
            if (!values.isEmpty())
                result.append(
                    QJsonObject{{"metric", metric}, {counts ? "value" : "values", counts ? pairOf(until, 1) : values}});
        }
    }
    auto body = extra;
    body["status"] = "success";
    body["data"] = QJsonObject{{"resultType", query == u"time()" ? "scalar"
                                              : counts           ? "vector"
                                                                 : "matrix"},
                               {"result", result}};
    call.answer(200, QJsonDocument(body).toJson(QJsonDocument::Compact));
}

} // namespace leaseline::test
