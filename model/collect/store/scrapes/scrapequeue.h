#pragma once

#include "model/collect/store/scrapes/assembler.h"
#include "model/collect/store/scrapes/namesinuse.h"
#include "model/collect/store/scrapes/requests.h"
#include "model/collect/store/scrapes/scrapelog.h"
#include "model/metrics/scrapejoiner.h"

#include <deque>

namespace leaseline::prometheus {

/// One replica's scrapes, from when their times are known until their samples have been read. It hands out the reading
/// in pieces whose size it can tell, because a single scrape of an API server is megabytes.
class ScrapeQueue {
public:
    struct Entry {
        ScrapeOutcome outcome;
        std::optional<double> processStart;
        bool needsSamples = false;
        /// Nothing if the scrape failed, or if the store had only a part of it.
        std::optional<metrics::Scrape> scrape;
        bool hasTooManySeries = false;
        std::vector<MetricOffer> offers;
    };
    /// Scrapes of one process in one copy, whose samples one query can fetch.
    struct Piece {
        Labels copy;
        WallTime first;
        WallTime last;
        /// Without a length.
        Selection selection;
        /// It asks only which names the process's metrics have.
        bool isProbe = false;
    };

    ScrapeQueue(const ComponentSeries& series, Requests& requests);

    /// Oldest first.
    std::deque<Entry> entries;

    /// The oldest scrapes that need their samples, up to `until`. There is at least one, and no more than fit into an
    /// answer of about `bytes`.
    std::optional<Piece> nextPiece(WallTime until, qint64 bytes) const;
    /// About how large the answer is that has the replica's samples of so long a time. Nothing until one has been read.
    std::optional<qint64> bytesFor(Duration length) const;
    /// `series` are those of the piece's copy in the answer.
    void take(const Piece& piece, const std::vector<const TimeSeries*>& series, bool isPartial);

private:
    bool isOfKnownProcess(const Entry& entry) const;

    const ComponentSeries& m_series;
    Requests& m_requests;
    /// What the last scrape had of the requested metrics.
    metrics::Scrape m_requested;
    metrics::ScrapeJoiner m_joiner;
    Assembler m_assembler{m_series};
    NamesInUse m_names{m_series};
    /// The process that `m_names` is about.
    std::optional<Labels> m_copy;
    std::optional<double> m_processStart;
    std::optional<qint64> m_seriesCount;
    Duration m_interval = 0s;
};

} // namespace leaseline::prometheus
