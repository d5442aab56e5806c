#include "model/prometheus/survey.h"

#include "model/base/text.h"
#include "model/metrics/schedulernames.h"
#include "model/prometheus/address.h"

#include <QRegularExpression>

#include <set>

namespace leaseline::prometheus {

namespace {

/// Every scheduler has at least one of these, whatever its release and whichever metrics a store drops.
QStringList tellTales()
{
    namespace names = metrics::names;
    const auto text = [](std::string_view name) { return QString::fromLatin1(QByteArrayView(name)); };
    return {text(names::pendingPods), text(names::algorithmLatency) + "_count",
            text(names::attemptLatency[0]) + "_count", text(names::attemptLatency[1]) + "_count"};
}

QString rangeOf(const QString& matchers, Duration length)
{
    return '{' + matchers + "}[" + QString::number(std::max<qint64>(1, toTimeout(length).count())) + "ms]";
}

QString schedulerRange(const QString& names, const Survey& survey, const QString& selector, Duration length)
{
    static const QRegularExpression special(R"(([\\.+*?()|\[\]{}^$]))");
    auto jobs = survey.jobs;
    for (auto& job : jobs)
        job.replace(special, R"(\\1)");
    return rangeOf("__name__=~" + quoted("up|" + names) + ",job=~" + quoted(jobs.join('|')) + selector, length);
}

/// On k3s every job has the scheduler's series, and one must be chosen, or each attempt would count many times.
int rankOfJob(const QString& job)
{
    return job.contains(u"kube-scheduler") ? 3 : job.contains(u"scheduler") ? 2 : job.contains(u"apiserver") ? 1 : 0;
}

bool namesCluster(const QString& label)
{
    return label.contains(u"cluster", Qt::CaseInsensitive) && !label.startsWith(u"exported_");
}

std::optional<kube::Failure> findSeveralClusters(const std::map<QString, std::set<QString>>& valuesByLabel,
                                                 const QString& selector)
{
    // One cluster could span these, so a selector that names the label vouches for all its values.
    static const QStringList places{"env", "environment", "region", "tenant", "tenant_id", "project_id", "prometheus"};
    for (const bool isCertain : {true, false}) {
        for (const auto& [label, values] : valuesByLabel) {
            const bool counts =
                isCertain ? namesCluster(label)
                          : places.contains(label) && !selector.contains(QRegularExpression(',' + label + "[=!]"));
            if (!counts || values.size() < 2)
                continue;
            return kube::Failure{kube::Fault::Malformed,
                                 QString("the store holds several clusters: the label %1 is %2")
                                     .arg(plainLine(label, 60), listSome({values.begin(), values.end()}, 6)),
                                 QString("Choose one, as with --prometheus-selector '%1=%2'.")
                                     .arg(plainLine(label, 60), quoted(*values.begin()))};
        }
    }
    return std::nullopt;
}

} // namespace

QString surveyQuery(const QString& selector, Duration length)
{
    QStringList matchers;
    for (const auto& name : tellTales())
        matchers << "__name__=" + quoted(name);
    // A scheduler that the store has never reached has only `up`.
    matchers << R"(__name__="up",job=~".*kube-scheduler.*")"
             << R"(__name__="kube_lease_owner",lease="kube-scheduler",lease_holder!="")";
    for (auto& each : matchers)
        each = "count_over_time(" + rangeOf(each + selector, length) + ')';
    return matchers.join(" or ");
}

Result<Survey, kube::Failure> surveyOf(const Answer& answer, const QString& selector)
{
    Survey survey;
    int bestRank = 0;
    for (const auto& series : answer.series) {
        if (series.labels.contains("lease_holder"))
            survey.hasLeases = true;
        else
            bestRank = std::max(bestRank, rankOfJob(series.label("job")));
    }

    std::map<QString, std::set<QString>> valuesByLabel;
    for (const auto& series : answer.series) {
        const bool isLease = series.labels.contains("lease_holder");
        if (!isLease && rankOfJob(series.label("job")) == bestRank)
            survey.jobs << series.label("job");
        for (const auto& [label, value] : series.labels) {
            if (!isLease || namesCluster(label))
                valuesByLabel[label].insert(value);
            if (namesCluster(label) && (survey.cluster.isEmpty() || label == u"cluster"))
                survey.cluster = value;
        }
    }
    if (const auto failure = findSeveralClusters(valuesByLabel, selector))
        return *failure;
    survey.jobs.removeDuplicates();
    return survey;
}

QString pulseQuery(const Survey& survey, const QString& selector, Duration length)
{
    return schedulerRange(tellTales().join('|'), survey, selector, length);
}

QString samplesQuery(const Survey& survey, const QString& selector, Duration length)
{
    QStringList families;
    for (const auto name : metrics::names::recordedFamilies())
        families << QString::fromLatin1(QByteArrayView(name));
    return schedulerRange('(' + families.join('|') + ")(_bucket|_sum|_count)?", survey, selector, length);
}

QString leasesQuery(const QString& selector, Duration length)
{
    return rangeOf(
        R"(__name__=~"kube_lease_owner|kube_lease_renew_time",lease=~"kube-scheduler|kube-controller-manager")"
            + selector,
        length);
}

} // namespace leaseline::prometheus
