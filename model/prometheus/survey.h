#pragma once

#include "model/kube/failure.h"
#include "model/prometheus/answer.h"

#include <QStringList>

/// Which of a store's series are the schedulers' and the Leases', and the queries for them.
namespace leaseline::prometheus {

struct Survey {
    /// The scrape jobs that have the schedulers. Empty if none has.
    QStringList jobs;
    /// The value of the label that names the cluster, if there is one.
    QString cluster;
    bool hasLeases = false;
};

// `selector` is an Address's, and `length` reaches back from the query's time.
QString surveyQuery(const QString& selector, Duration length);
/// Fails if the series are of several clusters.
Result<Survey, kube::Failure> surveyOf(const Answer& answer, const QString& selector);

/// A few series that show when each scheduler was scraped.
QString pulseQuery(const Survey& survey, const QString& selector, Duration length);
/// All that a recording keeps.
QString samplesQuery(const Survey& survey, const QString& selector, Duration length);
/// kube-state-metrics' series of the elections.
QString leasesQuery(const QString& selector, Duration length);

} // namespace leaseline::prometheus
