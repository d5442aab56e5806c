#pragma once

#include "model/collect/store/client/store.h"
#include "model/kube/failure.h"

#include <QStringList>

/// Which of a store's series are the schedulers' and the Leases', and the queries for them.
namespace leaseline::prometheus {

/// What a search of the store for the schedulers' scrape jobs has found.
struct SchedulerJobs {
    /// The `job` labels. Empty if no job was found.
    QStringList names;
    /// The value of the label that names the cluster, if there is one.
    QString cluster;
    bool hasLeases = false;
    /// The jobs were found by their names alone, because none has scraped a scheduler successfully.
    bool areDead = false;
    /// In those jobs, the scheduler profiles that have made attempts, and the largest number of samples in one series.
    QStringList profiles;
    double mostSamples = 0;

    /// Whether to use these jobs in place of those that an earlier search found.
    bool replaces(const SchedulerJobs& earlier) const;
};

// `selector` is an Address's, and `length` reaches back from the query's time.

/// Finds the jobs that have a scheduler's metrics.
QString liveJobsQuery(const QString& selector, Duration length);
/// Finds the jobs that are meant for the schedulers, by their names. For when no job has reached one.
QString deadJobsQuery(const QString& selector, Duration length);
/// Reads the answer to either query. Fails if the series come from several clusters.
Result<SchedulerJobs, kube::Failure> schedulerJobsIn(const Answer& answer, const QString& selector);

/// A few series that show when each scheduler was scraped.
Selection scrapeTimesSelection(const SchedulerJobs& found, const QString& selector, Duration length);
/// Every scheduler metric that a recording keeps.
Selection samplesSelection(const SchedulerJobs& found, const QString& selector, Duration length);
/// kube-state-metrics' series of the elections.
Selection leasesSelection(const QString& selector, Duration length);

} // namespace leaseline::prometheus
