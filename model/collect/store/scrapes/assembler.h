#pragma once

#include "model/collect/store/client/answer.h"
#include "model/metrics/scrape.h"

namespace leaseline::prometheus {

/// The series of one copy, by the keys that a scrape has for them.
using KeyedSeries = std::multimap<metrics::SeriesKey, const TimeSeries*>;

KeyedSeries keyed(const std::vector<const TimeSeries*>& series);

/// Puts one scheduler's samples back together into scrapes, and refuses those of which the store has only a part.
/// A series that one scrape lacks would count from zero in the next.
class Assembler {
public:
    /// Times must rise. `isPartial` says that the store warned of partial results.
    std::optional<metrics::Scrape> scrapeAt(const KeyedSeries& series, WallTime time, bool isPartial);

private:
    bool awaitsFirstAttempts(const metrics::Scrape& scrape, WallTime time);
    void rebaseNewBuckets(const metrics::Scrape& scrape);

    /// The last that was whole, with the store's values.
    metrics::Scrape m_last;
    int m_incompleteInARow = 0;
    /// The last whole scrape showed that the process had not yet tried to schedule a pod.
    bool m_wasIdle = false;
    std::optional<WallTime> m_awaitedSince;
    /// What to take off the buckets that replaced others in the life of this process.
    std::map<metrics::SeriesKey, double> m_offsets;
    /// The last value that was given for each bucket that has gone.
    std::map<metrics::SeriesKey, double> m_goneBuckets;
};

} // namespace leaseline::prometheus
