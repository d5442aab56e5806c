#pragma once

#include "model/collect/store/client/store.h"
#include "model/kube/failure.h"

#include <QStringList>

/// Which of a store's series are the schedulers' and the Leases', and the queries for them.
namespace leaseline::prometheus {

struct Survey {
    /// The scrape jobs that have the schedulers. Empty if none has.
    QStringList jobs;
    /// The value of the label that names the cluster, if there is one.
    QString cluster;
    bool hasLeases = false;
    /// None of the jobs has reached a scheduler.
    bool areDead = false;
    /// Of those jobs: the scheduler's profiles that have made attempts, and the most samples that a series has.
    QStringList profiles;
    double mostSamples = 0;

    /// Whether to leave the jobs of an earlier survey for these.
    bool replaces(const Survey& earlier) const;
};

// `selector` is an Address's, and `length` reaches back from the query's time.

/// Finds the jobs that have a scheduler's metrics.
QString surveyQuery(const QString& selector, Duration length);
/// Finds the jobs that are meant for the schedulers, by their names. For when no job has reached one.
QString deadJobsQuery(const QString& selector, Duration length);
/// For the answer to either. Fails if the series are of several clusters.
Result<Survey, kube::Failure> surveyOf(const Answer& answer, const QString& selector);

/// A few series that show when each scheduler was scraped.
Selection scrapeTimesSelection(const Survey& survey, const QString& selector, Duration length);
/// All that a recording keeps.
Selection samplesSelection(const Survey& survey, const QString& selector, Duration length);
/// kube-state-metrics' series of the elections.
Selection leasesSelection(const QString& selector, Duration length);

} // namespace leaseline::prometheus
