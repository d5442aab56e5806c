#pragma once

#include "model/collect/store/client/answer.h"
#include "model/metrics/scrape.h"

namespace leaseline::prometheus {

/// The series of one copy (see targets.h), by the name and labels that they had in the scheduler's `/metrics`.
using KeyedSeries = std::multimap<metrics::SeriesKey, const TimeSeries*>;

KeyedSeries keyed(const std::vector<const TimeSeries*>& series);

/// Puts one scheduler's samples back together into scrapes. It refuses a scrape of which the store has only a part,
/// because a counter that is missing from one scrape would seem to rise from zero in the next.
class Assembler {
public:
    /// Times must rise. `isPartial` says that the store warned of partial results.
    std::optional<metrics::Scrape> scrapeAt(const KeyedSeries& series, WallTime time, bool isPartial);

private:
    bool awaitsFirstAttempts(const metrics::Scrape& scrape, WallTime time);
    void rebaseNewBuckets(const metrics::Scrape& scrape);

    /// The last complete scrape, before `m_offsets` were subtracted.
    metrics::Scrape m_last;
    int m_incompleteInARow = 0;
    /// The last whole scrape showed that the process had not yet tried to schedule a pod.
    bool m_wasIdle = false;
    std::optional<WallTime> m_awaitedSince;
    /// What to subtract from each bucket that replaced other buckets while this process ran.
    std::map<metrics::SeriesKey, double> m_offsets;
    /// The last value that was given for each bucket that has gone.
    std::map<metrics::SeriesKey, double> m_goneBuckets;
};

} // namespace leaseline::prometheus
