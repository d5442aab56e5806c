#include "model/report/formats/perfdata.h"

#include "model/report/wording/reasontext.h"

#include "model/analysis/figures/proof/countloss.h"
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace leaseline::report {

using namespace analysis;

namespace {

/// perfdash shows only the builds whose version is that of the first one it read, so each must be clusterloader2's own.
QJsonObject perfData(const char* version, const QJsonArray& items)
{
    return {{"version", version}, {"dataItems", items}};
}

QJsonObject dataItem(const std::function<Measure(const QString&)>& quantile, const QJsonObject& labels)
{
    QJsonObject data;
    for (const QString percent : {"50", "90", "99"})
        data["Perc" + percent] = std::round(quantile('p' + percent).value.value_or(0) * 1e6) / 1e3;
    return {{"data", data}, {"unit", "ms"}, {"labels", labels}};
}

/// Our moment of running is that of the watch's event, so clusterloader2's `run` and `watch` are one, as they are in
/// its own releases from June 2026.
QJsonObject startupData(const Summary& summary)
{
    QJsonArray items;
    for (const auto& [metric, path] : {std::pair("pod_startup", "podStartup."),
                                       {"create_to_run", "podStartup."},
                                       {"create_to_schedule", "podStartup.createToSchedule."},
                                       {"schedule_to_run", "podStartup.scheduleToRun."},
                                       {"schedule_to_watch", "podStartup.scheduleToRun."}}) {
        const auto quantile = [&summary, group = path](const QString& key) { return summary.figure(group + key); };
        if (quantile("p99").value)
            items << dataItem(quantile, {{"Metric", metric}});
    }
    return perfData("1.0", items);
}

double slowCallsOf(const ApiCallFigures& figures)
{
    const auto& call = figures.call;
    const double limit = call.verb != u"LIST" || call.scope == u"resource" ? 1 : call.scope == u"namespace" ? 5 : 30;
    double slow = 0;
    for (const auto& bucket : figures.latency.buckets())
        slow += bucket.lowerBound >= limit ? bucket.count : 0;
    return slow;
}

/// The format has no label for a group, so two groups' resources of one name are one row.
QJsonObject callData(const ApiCallsSummary& summary)
{
    std::vector<ApiCallFigures> rows;
    for (auto each : summary.calls) {
        each.call.group.clear();
        if (const auto same = std::ranges::find(rows, each.call, &ApiCallFigures::call); same != rows.end())
            same->latency += each.latency;
        else if (!each.latency.isEmpty())
            rows.push_back(std::move(each));
    }
    QJsonArray items;
    for (const auto& row : rows) {
        const auto quantile = [&](const QString& key) {
            return quantileOf(row.latency, key.sliced(1).toDouble() / 100, {});
        };
        items << dataItem(quantile, {{"Verb", row.call.verb},
                                     {"Resource", row.call.resource},
                                     {"Subresource", row.call.subresource},
                                     {"Scope", row.call.scope},
                                     {"Count", QString::number(row.latency.count(), 'f', 0)},
                                     {"SlowCount", QString::number(slowCallsOf(row), 'f', 0)}});
    }
    return perfData("v1", items);
}

QJsonObject availabilityItem(const Measure& share, const Measure& longestOutage)
{
    return {{"availabilityPercentage", std::round(share.value.value_or(0) * 1e4) / 100},
            {"longestUnavailablePeriod", QString::number(longestOutage.value.value_or(0), 'g', 12) + 's'}};
}

QJsonObject availabilityData(const Summary& summary)
{
    QJsonArray hosts;
    for (const auto& [name, figures] : summary.replicaAvailability) {
        auto item = availabilityItem(figures.at("share"), figures.at("longestOutageSeconds"));
        item["IP"] = name;
        hosts << item;
    }
    return {{"clusterMetrics", availabilityItem(summary.figure("apiAvailability.share"),
                                                summary.figure("apiAvailability.longestOutageSeconds"))},
            {"hostMetrics", hosts}};
}

} // namespace

void addObjectiveFiles(ClusterloaderFiles& result, const Summary& summary, const QString& suffix)
{
    const auto add = [&](const QString& name, const Proof& proof, const std::optional<QJsonObject>& content) {
        if (content)
            result.files[name + suffix] = QJsonDocument(*content).toJson();
        if (!content || !proof.isExact())
            result.warnings << QString("%1 %2, as %3.")
                                   .arg(name.section('_', 0, 0),
                                        !content                                   ? "is left out"
                                        : proof.certainty == Certainty::LowerBound ? "has lower bounds"
                                                                                   : "is of the part that was seen",
                                        textOf(proof.reason));
    };
    const auto& startup = summary.objectives.at(0).value;
    add("PodStartupLatency_PodStartupLatency", startup.proof,
        startup.value ? std::optional(startupData(summary)) : std::nullopt);
    const auto& calls = summary.apiCalls;
    add("APIResponsivenessPrometheus_simple", calls ? calls->proofOfQuantiles : summary.objectives.at(1).value.proof,
        calls ? std::optional(callData(*calls)) : std::nullopt);
    const auto share = summary.figure("apiAvailability.share");
    add("APIAvailability", share.proof, share.value ? std::optional(availabilityData(summary)) : std::nullopt);
}

} // namespace leaseline::report
