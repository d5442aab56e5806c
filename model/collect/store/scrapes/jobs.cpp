#include "model/collect/store/scrapes/jobs.h"

#include "model/base/text.h"
#include "model/collect/store/client/address.h"

#include <QRegularExpression>

#include <set>

namespace leaseline::prometheus {

namespace {

bool isOfLease(const TimeSeries& series)
{
    return series.labels.contains("lease_holder");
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

/// Notes which cluster the series is of, and the values of its labels for `findSeveralClusters`.
void noteCluster(const TimeSeries& series, Jobs& found, std::map<QString, std::set<QString>>& valuesByLabel)
{
    for (const auto& [label, value] : series.labels) {
        if (!isOfLease(series) || namesCluster(label))
            valuesByLabel[label].insert(value);
        if (namesCluster(label) && (found.cluster.isEmpty() || label == u"cluster")) {
            found.clusterLabel = label;
            found.cluster = value;
        }
    }
}

QStringList distinct(QStringList texts)
{
    texts.removeDuplicates();
    texts.removeAll(QString());
    return texts;
}

bool overlap(const QStringList& some, const QStringList& others)
{
    return std::ranges::any_of(some, [&](const QString& each) { return others.contains(each); });
}

} // namespace

JobSearch::JobSearch(const ComponentSeries& series, const Hosts& hosts, QString selector)
    : m_series(series)
    , m_hosts(hosts)
    , m_selector(std::move(selector))
    , m_selectorPicks(m_selector.contains(QRegularExpression(",(job|namespace)=")))
{
}

/// A query that returns the number of samples of each series that matches. That keeps the answer small.
QString JobSearch::presenceQuery(QStringList matchers, Duration length) const
{
    for (auto& each : matchers)
        each = "count_over_time(" + rangeOf(each + m_selector, length) + ')';
    return matchers.join(" or ");
}

QStringList JobSearch::leaseMatchers() const
{
    const auto& component = m_series.component();
    if (!component.hasElection())
        return {};
    return {QString(R"(__name__="kube_lease_owner",lease=%1,lease_holder!="")").arg(quoted(component.program))};
}

QString JobSearch::liveJobsQuery(Duration length) const
{
    QStringList matchers;
    for (const auto& [name, label, pattern] : m_series.inStores().signatures) {
        matchers << "__name__=" + quoted(name);
        if (*label != '\0')
            matchers.last() += QString(",%1=~%2").arg(label, quoted(pattern));
    }
    return presenceQuery(matchers + leaseMatchers(), length);
}

QString JobSearch::deadJobsQuery(Duration length) const
{
    return presenceQuery(
        QStringList(R"(__name__="up",job=~)" + quoted(m_series.inStores().usualJobs)) + leaseMatchers(), length);
}

bool JobSearch::needsHosts(const Answer& answer) const
{
    return std::ranges::any_of(answer.series, [this](const TimeSeries& series) {
        const auto address = addressIn(series.labels);
        return !isOfLease(series) && !isLeftOut(series) && !address.isEmpty() && m_hosts.nameAt(address).isEmpty()
               && (hostIn(series.labels, m_series.component()).isEmpty() || certaintyOf(series) != Certainty::Sure);
    });
}

QString JobSearch::hostsQuery(Duration length) const
{
    return presenceQuery(m_hosts.matchers(), length);
}

bool JobSearch::isLeftOut(const TimeSeries& series) const
{
    return !m_selectorPicks && isAnotherInstance(series.labels, m_series.component());
}

JobSearch::Certainty JobSearch::certaintyOf(const TimeSeries& series) const
{
    const auto& inStores = m_series.inStores();
    const auto job = series.label("job");
    if (!inStores.ownInstance || job.contains(QRegularExpression(inStores.preferredJobs.front()))
        || matchesWhole(series.label("namespace"), inStores.ownInstance->namespaces)
        || !m_hosts.nameAt(addressIn(series.labels)).isEmpty())
        return Certainty::Sure;
    return matchesWhole(job, inStores.usualJobs) || m_selectorPicks ? Certainty::Likely : Certainty::Unknown;
}

int JobSearch::rankOf(const TimeSeries& series) const
{
    const auto& preferred = m_series.inStores().preferredJobs;
    const auto job = series.label("job");
    const auto pattern =
        std::ranges::find_if(preferred, [&](const char* each) { return job.contains(QRegularExpression(each)); });
    return int(certaintyOf(series)) * int(preferred.size() + 1) + int(preferred.end() - pattern);
}

kube::Failure JobSearch::doubt(const QString& what, const QStringList& jobs) const
{
    return {kube::Fault::Malformed, what.arg(m_series.component().program, plainLine(listSome(distinct(jobs), 4))),
            "Name the jobs of all components that you want, as with --prometheus-selector 'job=~\"JOB|JOB\"'."};
}

/// Series that may be an application's are not read, and neither are those of two separate instances.
std::optional<kube::Failure> JobSearch::doubtAbout(const std::vector<const TimeSeries*>& chosen) const
{
    if (!m_series.inStores().ownInstance || m_selectorPicks || chosen.empty())
        return std::nullopt;
    QStringList jobs;
    std::map<QString, QStringList> addressesByJob;
    for (const auto* series : chosen) {
        jobs << series->label("job");
        // Hand-written configurations may have a job for each host of the control plane.
        const auto address = addressIn(series->labels);
        addressesByJob[m_hosts.nameAt(address).isEmpty() ? jobs.last() : QString()] << address;
    }
    const auto isApart = [&](const auto& job) { return !overlap(job.second, addressesByJob.begin()->second); };
    if (certaintyOf(*chosen.front()) == Certainty::Unknown || std::ranges::any_of(addressesByJob, isApart))
        return doubt("the store's labels don't tell which %1 is the control plane's, if any: it has %2", jobs);
    return std::nullopt;
}

Result<Jobs, kube::Failure> JobSearch::jobsIn(const Answer& answer) const
{
    Jobs found;
    std::map<int, std::vector<const TimeSeries*>> byRank;
    std::map<QString, std::set<QString>> valuesByLabel;
    QStringList leftOut;
    for (const auto& series : answer.series) {
        if (isOfLease(series)) {
            found.hasLeases = true;
        } else if (isLeftOut(series)) {
            leftOut << series.label("job");
            continue;
        } else {
            byRank[rankOf(series)].push_back(&series);
        }
        noteCluster(series, found, valuesByLabel);
    }
    if (const auto failure = findSeveralClusters(valuesByLabel, m_selector))
        return *failure;
    if (byRank.empty()) {
        if (!leftOut.isEmpty())
            found.doubt = doubt("the store has only an %1 that does not seem to be the control plane's: %2", leftOut);
        return found;
    }

    const auto& [rank, chosen] = *byRank.rbegin();
    found.doubt = doubtAbout(chosen);
    if (found.doubt)
        return found;
    found.rank = rank;
    for (const auto* series : chosen) {
        found.names << series->label("job");
        found.profiles << series->ownLabel(m_series.inStores().profileLabel);
        found.addresses << addressIn(series->labels);
        found.mostSamples = std::max(found.mostSamples, series->samples.front().value);
    }
    found.names.removeDuplicates();
    found.profiles = distinct(found.profiles);
    found.addresses.removeDuplicates();
    return found;
}

bool JobSearch::replaces(const Jobs& found, const Jobs& earlier) const
{
    if (earlier.names.isEmpty())
        return true;
    if (found.names.isEmpty() || earlier.areDead || found.rank >= earlier.rank)
        return !found.names.isEmpty();
    // Change to a job of lower rank only if it has worked for a while and has the same replicas. While ours are down,
    // the job of another instance, such as a second scheduler, still works. When ours are back, the first job to reach
    // them may not be the best one.
    constexpr int samplesOfASteadyJob = 4;
    const bool hasSameReplicas = *m_series.inStores().profileLabel != '\0'
                                     ? earlier.profiles.isEmpty() || overlap(found.profiles, earlier.profiles)
                                     : overlap(found.addresses, earlier.addresses);
    return found.mostSamples >= samplesOfASteadyJob && hasSameReplicas;
}

Selection JobSearch::scrapeTimesSelection(const Jobs& jobs, Duration length) const
{
    Selection selection{{}, matcherOf("job", jobs.names) + m_selector, length};
    std::map<QString, QStringList> patternsByLabel;
    for (const auto& [name, label, pattern] : m_series.inStores().signatures) {
        selection.names << name;
        if (*label != '\0' && QByteArrayView(label) != "job")
            patternsByLabel[label] << pattern;
    }
    // The empty alternative lets in the series that lack the label, such as `up`.
    for (const auto& [label, patterns] : patternsByLabel)
        selection.matchers += ',' + label + "=~" + quoted(patterns.join('|') + '|');
    selection.names << "up" << newestName(metric::processStart);
    return selection;
}

QString matcherOf(const QString& label, QStringList values)
{
    static const QRegularExpression special(R"(([\\.+*?()|\[\]{}^$]))");
    values.removeDuplicates();
    if (values.size() == 1)
        return ',' + label + '=' + quoted(values.front());
    for (auto& value : values)
        value.replace(special, R"(\\1)");
    return ',' + label + "=~" + quoted(values.join('|'));
}

} // namespace leaseline::prometheus
