#pragma once

#include "model/catalog/scrapeindex.h"
#include "model/collect/store/scrapes/scrapes.h"

/// Two ways for an import to tell who led, since it has no Lease watch. Both report the Leases as lists, so every
/// change of leader is `Unobserved`.
namespace leaseline::prometheus {

SourceFailed noLeasesSince(Instant since);

/// Rebuilds the Leases from kube-state-metrics' series.
class SampledLeases {
public:
    /// `origin` is what the store's clock read at the run's start.
    TimedFacts take(const Answer& answer, WallTime origin, WallTime until);

private:
    /// Returns whether any record was taken. One that is older than what we know is skipped, since a second exporter
    /// may lag behind the first.
    bool update(const std::map<QString, LeaseRecord>& records);

    ScrapeSchedule m_schedule;
    bool m_isSilent = false;
    std::map<QString, LeaseRecord> m_leases;
};

/// Makes up the scheduler's Lease from the replicas' leader gauges, for a store without kube-state-metrics.
class ClaimedLease {
public:
    /// Takes each fact about a scheduler, in order, and gives what it says of the Lease.
    std::optional<Fact> take(const TimedFact& timed);

private:
    struct Claim {
        /// Unknown while the replica does not answer.
        std::optional<bool> leads;
        bool ledLast = false;
        /// It has made attempts, but none for the default profile. Its leader gauge is then about another Lease.
        bool isAnotherScheduler = false;
        /// When it began to claim that it leads.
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
    /// When the leader last claimed to lead.
    Instant m_confirmed;
};

} // namespace leaseline::prometheus
