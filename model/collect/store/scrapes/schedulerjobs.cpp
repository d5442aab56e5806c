#include "model/collect/store/scrapes/schedulerjobs.h"

#include "model/base/text.h"
#include "model/collect/store/client/address.h"
#include "model/collect/store/scrapes/schedulerseries.h"

#include <QRegularExpression>

#include <set>

namespace leaseline::prometheus {

namespace {

QString textOf(std::string_view name)
{
    return QString::fromLatin1(QByteArrayView(name));
}

/// Every scheduler has at least one of these, whatever its release and whichever metrics a store drops.
QStringList signatureNames()
{
    QStringList names{newestName(metric::queues), newestName(metric::attempts),
                      newestName(metric::algorithmLatency) + "_count",
                      // Without a suffix, a histogram's name is that of its native form.
                      newestName(metric::attemptLatency)};
    for (const auto name : catalog::metricOf(metric::attemptLatency).names)
        names << textOf(name) + "_count";
    return names;
}

QString jobMatchers(const SchedulerJobs& found, const QString& selector)
{
    static const QRegularExpression special(R"(([\\.+*?()|\[\]{}^$]))");
    auto jobs = found.names;
    for (auto& job : jobs)
        job.replace(special, R"(\\1)");
    return ",job=~" + quoted(jobs.join('|')) + selector;
}

/// A query that returns the number of samples of each series that matches, and of the scheduler's Lease. That keeps the
/// answer small.
QString presenceQuery(QStringList matchers, const QString& selector, Duration length)
{
    matchers << R"(__name__="kube_lease_owner",lease="kube-scheduler",lease_holder!="")";
    for (auto& each : matchers)
        each = "count_over_time(" + rangeOf(each + selector, length) + ')';
    return matchers.join(" or ");
}

/// On k3s every job has the scheduler's series, and one must be chosen, or each attempt would count many times.
int rankOfJob(const QString& job)
{
    return job.contains(u"kube-scheduler") ? 3 : job.contains(u"scheduler") ? 2 : job.contains(u"apiserver") ? 1 : 0;
}

bool namesCluster(const QString& label)
{
    return label.contains(u"cluster", Qt::CaseInsensitive) && !label.startsWith(u"exported_")
           && !label.contains(u"replica");
}

std::optional<kube::Failure> findSeveralClusters(const std::map<QString, std::set<QString>>& valuesByLabel,
                                                 const QString& selector)
{
    // These labels usually tell clusters apart, but one cluster could have several values of them. So if the user's
    // selector names the label, its values are accepted as one cluster.
    static const QStringList locationLabels{"env",    "environment", "region",     "location",
                                            "tenant", "tenant_id",   "project_id", "prometheus"};
    for (const bool isCertain : {true, false}) {
        for (const auto& [label, values] : valuesByLabel) {
            const bool counts = isCertain ? namesCluster(label)
                                          : locationLabels.contains(label)
                                                && !selector.contains(QRegularExpression(',' + label + "[=!]"));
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

bool SchedulerJobs::replaces(const SchedulerJobs& earlier) const
{
    if (names.isEmpty() || earlier.names.isEmpty() || earlier.areDead)
        return !names.isEmpty();
    if (rankOfJob(names.front()) >= rankOfJob(earlier.names.front()))
        return true;
    // Change to a job of lower rank only if it has worked for a while and has the same profiles. While our scheduler is
    // down, a second scheduler's job still works. When ours is back, the first job to reach it may not be the best one.
    constexpr int samplesOfASteadyJob = 4;
    const auto isKnown = [&](const QString& profile) { return earlier.profiles.contains(profile); };
    return mostSamples >= samplesOfASteadyJob && (earlier.profiles.isEmpty() || std::ranges::any_of(profiles, isKnown));
}

QString liveJobsQuery(const QString& selector, Duration length)
{
    QStringList matchers;
    for (const auto& name : signatureNames())
        matchers << "__name__=" + quoted(name);
    return presenceQuery(matchers, selector, length);
}

QString deadJobsQuery(const QString& selector, Duration length)
{
    // OpenShift's job is called `scheduler`.
    return presenceQuery({R"(__name__="up",job=~".*kube-scheduler.*|scheduler")"}, selector, length);
}

Result<SchedulerJobs, kube::Failure> schedulerJobsIn(const Answer& answer, const QString& selector)
{
    SchedulerJobs found;
    int bestRank = 0;
    for (const auto& series : answer.series) {
        if (series.labels.contains("lease_holder"))
            found.hasLeases = true;
        else
            bestRank = std::max(bestRank, rankOfJob(series.label("job")));
    }

    std::map<QString, std::set<QString>> valuesByLabel;
    for (const auto& series : answer.series) {
        const bool isLease = series.labels.contains("lease_holder");
        if (!isLease && rankOfJob(series.label("job")) == bestRank) {
            found.names << series.label("job");
            found.profiles << series.ownLabel("profile");
            found.mostSamples = std::max(found.mostSamples, series.samples.front().value);
        }
        for (const auto& [label, value] : series.labels) {
            if (!isLease || namesCluster(label))
                valuesByLabel[label].insert(value);
            if (namesCluster(label) && (found.cluster.isEmpty() || label == u"cluster"))
                found.cluster = value;
        }
    }
    if (const auto failure = findSeveralClusters(valuesByLabel, selector))
        return *failure;
    found.names.removeDuplicates();
    found.profiles.removeDuplicates();
    found.profiles.removeAll(QString());
    return found;
}

Selection scrapeTimesSelection(const SchedulerJobs& found, const QString& selector, Duration length)
{
    return {signatureNames() << "up" << newestName(metric::processStart), jobMatchers(found, selector), length};
}

Selection samplesSelection(const SchedulerJobs& found, const QString& selector, Duration length)
{
    QStringList names;
    for (const auto* row : catalog::scrapedMetricsOf(Source::Scheduler)) {
        // A native histogram has the name without a suffix.
        std::ranges::transform(row->names, std::back_inserter(names), textOf);
        std::ranges::copy(row->seriesNames(), std::back_inserter(names));
    }
    names.removeDuplicates();
    return {names, jobMatchers(found, selector), length};
}

Selection leasesSelection(const QString& selector, Duration length)
{
    return {{"kube_lease_owner", "kube_lease_renew_time"},
            R"(,lease=~"kube-scheduler|kube-controller-manager")" + selector,
            length};
}

} // namespace leaseline::prometheus
