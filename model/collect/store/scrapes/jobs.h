#pragma once

#include "model/collect/store/client/store.h"
#include "model/collect/store/scrapes/componentseries.h"
#include "model/collect/store/scrapes/hosts.h"
#include "model/kube/failure.h"

namespace leaseline::prometheus {

/// What a search of the store for one component's scrape jobs has found.
struct Jobs {
    /// The `job` labels. Empty if no job was found.
    QStringList names;
    /// Why jobs that have the component's series were left out, if that left none.
    std::optional<kube::Failure> doubt;
    /// The label that names the cluster, if there is one, and its value.
    QString clusterLabel;
    QString cluster;
    /// kube-state-metrics has series of the component's Lease.
    bool hasLeases = false;
    /// The jobs were found by their names alone, because none has scraped a replica successfully.
    bool areDead = false;

    /// The higher, the surer it is that these jobs are meant for the component.
    int rank = 0;
    /// In those jobs: the profiles that have worked, the targets' addresses, and the most samples in one series.
    QStringList profiles;
    QStringList addresses;
    double mostSamples = 0;
};

/// The queries that find a component's jobs in a store, and the choice among those jobs. A query's `length` reaches
/// back from its time.
class JobSearch {
public:
    /// `selector` is an Address's.
    JobSearch(const ComponentSeries& series, const Hosts& hosts, QString selector);

    /// Finds the jobs that have one of the component's signatures.
    QString liveJobsQuery(Duration length) const;
    /// Finds the jobs that are meant for it, by their names. For when no job has reached a replica.
    QString deadJobsQuery(Duration length) const;
    /// Whether the answer to either query has a target of which `Hosts` may tell more.
    bool needsHosts(const Answer& answer) const;
    QString hostsQuery(Duration length) const;

    /// Reads the answer to either query. Fails if the series come from several clusters.
    Result<Jobs, kube::Failure> jobsIn(const Answer& answer) const;
    /// Whether to use these jobs in place of those that an earlier search found.
    bool replaces(const Jobs& found, const Jobs& earlier) const;

    /// A few series that show when each replica was scraped.
    Selection scrapeTimesSelection(const Jobs& jobs, Duration length) const;
    /// Whether the series is of another instance of the program, such as an application's etcd.
    bool isLeftOut(const TimeSeries& series) const;

private:
    /// How sure it is that a series is of the control plane's instance of the program.
    enum class Certainty { Unknown, Likely, Sure };

    QString presenceQuery(QStringList matchers, Duration length) const;
    QStringList leaseMatchers() const;
    Certainty certaintyOf(const TimeSeries& series) const;
    int rankOf(const TimeSeries& series) const;
    std::optional<kube::Failure> doubtAbout(const std::vector<const TimeSeries*>& chosen) const;
    kube::Failure doubt(const QString& what, const QStringList& jobs) const;

    const ComponentSeries& m_series;
    const Hosts& m_hosts;
    QString m_selector;
    /// The user's selector asks for certain jobs or namespaces, and so vouches for them.
    bool m_selectorPicks = false;
};

/// `,LABEL=~"A|B"`.
QString matcherOf(const QString& label, QStringList values);

} // namespace leaseline::prometheus
