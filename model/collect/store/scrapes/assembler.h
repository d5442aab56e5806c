#pragma once

#include "model/collect/store/scrapes/componentseries.h"
#include "model/metrics/scrape.h"

namespace leaseline::prometheus {

/// The series of one copy (see targets.h), by the key under which a recording keeps them. Those with one key are added
/// up.
using KeyedSeries = std::map<metrics::SeriesKey, std::vector<const TimeSeries*>>;

/// The values of some series at one time.
struct Sums {
    metrics::Scrape scrape;
    /// For each value, how many of the store's series went into it.
    std::vector<int> parts;
};

/// Shares the layout of `last` if it has the same series.
Sums sumsAt(const KeyedSeries& all, WallTime time, const metrics::Scrape& last);

/// Puts one replica's samples back together into scrapes. It refuses a scrape of which the store has only a part,
/// because a counter that is missing from one scrape would seem to rise from zero in the next.
class Assembler {
public:
    explicit Assembler(const ComponentSeries& series)
        : m_series(&series)
    {
    }

    /// Times must rise. `isPartial` says that the store warned of partial results.
    std::optional<metrics::Scrape> scrapeAt(const KeyedSeries& series, WallTime time, bool isPartial);

private:
    bool hasRestarted(const Sums& now) const;
    bool lacksACounter(const Sums& now) const;
    bool awaitsFirstSeries(const metrics::Scrape& scrape, WallTime time);
    void rebase(const Sums& now);

    const ComponentSeries* m_series;
    /// The last complete scrape, before `m_offsets` were subtracted.
    Sums m_last;
    int m_incompleteInARow = 0;
    /// The last whole scrape showed that the process had not yet done its first work.
    bool m_wasIdle = false;
    std::optional<WallTime> m_awaitedSince;
    /// What to subtract from each value whose series in the store changed while this process ran.
    std::map<metrics::SeriesKey, double> m_offsets;
    /// The last value that was given for each bucket that has gone.
    std::map<metrics::SeriesKey, double> m_goneBuckets;
};

} // namespace leaseline::prometheus
