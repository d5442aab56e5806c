#include "model/report/formats/clusterloader.h"

#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/summary.h"
#include "model/base/text.h"
#include "model/platform/platform.h"
#include "model/report/formats/perfdata.h"
#include "model/report/wording/figuretext.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace leaseline::report {

using namespace analysis;

namespace {

/// Readers of the format expect each of these, and no other.
constexpr std::array extensionPoints{"PreFilter", "Filter",   "PostFilter", "PreScore",  "Score", "PreBind",
                                     "Bind",      "PostBind", "Reserve",    "Unreserve", "Permit"};

QJsonObject percentilesOf(const metrics::Histogram& histogram, const QString& name, QStringList& aboveTop)
{
    QJsonObject json;
    for (const auto& [key, share] : {std::pair("Perc50", 0.5), {"Perc90", 0.9}, {"Perc99", 0.99}}) {
        const auto quantile = histogram.quantile(share).value_or(metrics::Quantile());
        json[key] = qint64(std::llround(std::min(quantile.value, 1e9) * 1e9));
        if (quantile.aboveTopBucket)
            aboveTop << name + '.' + key;
    }
    return json;
}

Error unknownFigure(const QString& figure, const QString& reason)
{
    return {
        QString("%1 is unknown in this range, and clusterloader2's format could only say 0: %2").arg(figure, reason)};
}

QString whyNoHistogram(const Summary& summary, const char* histogram)
{
    if (summary.coverage.at(Source::Scheduler) == 0)
        return "the leader's metrics were never read. See the gaps in: leaseline summary";
    if (!summary.figure("scheduling.attemptLatency.count").value)
        return "the leader was not seen to schedule a pod. Choose a range with load in it.";
    return QString("the leader's metrics lack %1. Use summary --json, which says null.").arg(histogram);
}

} // namespace

Result<ClusterloaderFiles> clusterloaderFilesOf(const Timeline& timeline, Span range, const QString& testName)
{
    const auto summary = summarize(timeline, range);
    auto phases = timeline.scheduling.phases.sum(sampledRange(timeline.scheduling.scrapes, range));
    for (const auto& [phase, figure, histogram] :
         {std::tuple(metric::algorithmLatency.toString(), "schedulingLatency", "the algorithm histogram"),
          {metric::podLatency.toString(), "e2eSchedulingLatency", "the pod histogram"}}) {
        if (phases[phase].isEmpty())
            return unknownFigure(figure, whyNoHistogram(summary, histogram));
    }
    const auto rate = [&](const QString& key) { return summary.figure("scheduling.throughput." + key).value; };
    if (!rate("max"))
        return unknownFigure("Throughput",
                             summary.coverage.at(summary.podSource) < 1
                                 ? "no whole 5 s step with work was timed. See the gaps in: leaseline summary"
                                 : "no whole 5 s step with work was seen. Choose a longer range.");

    ClusterloaderFiles result;
    QStringList aboveTop;
    QJsonObject points;
    bool anyPointRan = false;
    for (const char* point : extensionPoints) {
        points[point] = percentilesOf(phases[point], point, aboveTop);
        anyPointRan = anyPointRan || !phases[point].isEmpty();
    }
    QJsonObject latencies{{"frameworkExtensionPointDuration", points}};
    for (const auto& [key, phase] : {std::pair("schedulingLatency", metric::algorithmLatency.toString()),
                                     {"e2eSchedulingLatency", metric::podLatency.toString()},
                                     {"preemptionEvaluationLatency", metric::preemptionLatency.toString()}})
        latencies[key] = percentilesOf(phases[phase], key, aboveTop);

    const auto rounded = [&](const char* key) { return std::round(rate(key).value_or(0) * 100) / 100; };
    const QJsonObject throughput{
        {"perc50", rounded("p50")}, {"perc90", rounded("p90")}, {"perc99", rounded("p99")}, {"max", rounded("max")}};
    const QString suffix =
        platform::asFileName('_' + testName + '_' + formatRfc3339(timeline.clock.at(range.to)).left(19) + "Z.json");
    result.files = {{"SchedulingMetrics" + suffix, QJsonDocument(latencies).toJson()},
                    {"SchedulingThroughput" + suffix, QJsonDocument(throughput).toJson()}};

    if (!aboveTop.isEmpty())
        result.warnings << "Above the top bucket, and so only a lower bound: " + listSome(aboveTop, 12) + '.';
    if (!anyPointRan)
        result.warnings << "The leader's metrics time no extension point, so each is written as 0.";
    if (const double share = summary.coverage.at(Source::Scheduler); share < 1)
        result.warnings << "The leader's metrics cover " + formatCoverage(share) + " of the range.";
    if (summary.podSource == Source::Pods && summary.coverage.at(Source::Pods) < 1)
        result.warnings << "The pod watch covers " + formatCoverage(summary.coverage.at(Source::Pods))
                               + " of the range.";
    addObjectiveFiles(result, summary, suffix);
    return result;
}

} // namespace leaseline::report
