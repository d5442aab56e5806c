#pragma once

#include "model/collect/store/scrapes/scrapeschedule.h"
#include "model/collect/store/scrapes/targets.h"

namespace leaseline::prometheus {

/// What came of one scrape that was due.
struct ScrapeOutcome {
    enum class Kind {
        Scraped,
        /// `up` is 0.
        Down,
        /// `up` is 1, and the store kept none of the component's metrics.
        NoMetrics,
        /// The store has no sample at all, from this outcome until the next.
        Missing,
    };

    Kind kind = Kind::Scraped;
    /// When the scrape was made. For a missing one, when it became overdue.
    WallTime time;
    /// When the scrape was due.
    WallTime due;
    /// 0 while it is unknown.
    Duration interval = 0s;
    /// For `Scraped`, the copy whose samples to take.
    Labels copy;
};

/// Decides what came of each scrape of one replica that was due.
///
/// It follows one copy (see targets.h), and changes to another when that one misses a scrape. A sample of `up` does not
/// prove a scrape of `/metrics`, because other endpoints of the process, such as `/metrics/slis`, may write to the same
/// series. Where they do, `up` is used only to explain a scrape that is overdue.
class ScrapeLog {
public:
    /// Times that were added before may be added again.
    void add(const ScrapeTimes& scrapeTimes);
    /// The outcomes that have not been given yet. A scrape that was overdue before `settled` will not come any more.
    std::vector<ScrapeOutcome> takeOutcomes(WallTime settled);

    const ScrapeSchedule& schedule() const { return m_schedule; }
    WallTime lastScrape() const { return m_lastScrape; }
    /// 0 until the replica has been scraped twice.
    Duration interval() const { return m_hasMetrics && m_schedule.isKnown() ? m_schedule.interval() : 0s; }

private:
    struct NextScrape {
        WallTime time;
        const Labels* copy = nullptr;
    };

    bool hasFailure() const;
    bool showsOtherEndpoints(const std::set<WallTime>& scrapes) const;
    void learnAhead();
    std::optional<NextScrape> nextScrape() const;
    void explainUntil(WallTime end, std::optional<WallTime> scrape, std::vector<ScrapeOutcome>& outcomes);
    std::optional<ScrapeOutcome> certainFailureBefore(WallTime scrape) const;
    std::optional<ScrapeOutcome> failureAround(WallTime due) const;
    ScrapeOutcome failureOf(const std::pair<const WallTime, bool>& up) const;
    void forgetWhatIsTaken();

    std::map<Labels, std::set<WallTime>> m_copies;
    /// The `up` samples, of all series.
    std::map<WallTime, bool> m_up;
    bool m_upIsShared = false;
    bool m_hasMetrics = false;

    ScrapeSchedule m_schedule;
    Labels m_followedCopy;
    WallTime m_lastScrape;
    bool m_isMissing = false;
};

} // namespace leaseline::prometheus
