#pragma once

#include "model/base/times.h"
#include "model/metrics/scrape.h"

#include <QByteArrayList>

namespace leaseline::bench {

/// Writes a recording of any length, by repeating a calm minute of a fixture: ten real targets, and 30 pods a second
/// that are bound and started. Their counters run on. The leader fails `gaps` scrapes, evenly spread, and in the middle
/// of the run the backlog is 5,000 for one second.
void writeLongRun(const QString& path, Duration length, int gaps);

/// A leading scheduler's scrapes in 40 calm seconds of another fixture, as the `/metrics` bodies that it would serve.
class LeaderBodies {
public:
    LeaderBodies();
    /// The body of a process that has led for this many seconds in all.
    QByteArray at(size_t seconds, bool leadsNow) const;

private:
    std::vector<metrics::Scrape> m_scrapes;
    std::vector<double> m_rises;
    QByteArrayList m_series;
};

} // namespace leaseline::bench
