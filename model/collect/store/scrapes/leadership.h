#pragma once

#include "model/catalog/scrapeindex.h"
#include "model/collect/store/scrapes/scrapes.h"

/// Who led, where no Lease was watched. Both give lists of Leases, so every change is an unobserved one.
namespace leaseline::prometheus {

SourceFailed noLeasesSince(Instant since);

/// From kube-state-metrics' series of the Leases.
class SampledLeases {
public:
    /// `origin` is what the store's clock read at the run's start.
    TimedFacts take(const Answer& answer, WallTime origin, WallTime until);

private:
    /// Gives whether any of them is news. A second exporter may lag behind the first.
    bool update(const std::map<QString, LeaseRecord>& records);

    ScrapeSchedule m_schedule;
    bool m_isSilent = false;
    std::map<QString, LeaseRecord> m_leases;
};

/// From what the schedulers say of themselves.
class ClaimedLease {
public:
    /// Takes each fact about a scheduler, in order, and gives what it says of the Lease.
    std::optional<Fact> take(const TimedFact& timed);

private:
    struct Claim {
        /// Nothing while it does not answer.
        std::optional<bool> leads;
        bool ledLast = false;
        /// It has made attempts, and none for the default profile. Its gauge is then about another Lease.
        bool isAnotherScheduler = false;
        Instant since;
        /// How long before that it was last seen not to lead.
        Duration uncertainty = 0s;
        Instant seen;
        std::optional<double> processStart;
        std::optional<catalog::ScrapeIndex> index;
    };

    void note(const Scraped& scraped, Instant time);
    bool counts(const Claim& claim) const;

    std::map<QString, Claim> m_claims;
    bool m_seesDefaultScheduler = false;
    LeaseRecord m_lease{usualSchedulerLease};
    Instant m_claimedAt = Instant::min();
    /// When a leader last said so.
    Instant m_confirmed;
};

} // namespace leaseline::prometheus
