#pragma once

#include "model/catalog/scrapeindex.h"
#include "model/collect/store/scrapes/scrapes.h"

/// Two ways for an import to tell who led, since it has no Lease watch. Both report the Leases as lists, so every
/// change of leader is `Unobserved`.
namespace leaseline::prometheus {

/// The name under which an import reports the Leases that a live run gets from its watch.
inline constexpr const char* usualLeaseWatch = "kube-system";

SourceFailed noLeasesSince(Instant since);
/// kube-state-metrics' series of the elections of these programs.
Selection leasesSelection(const QStringList& programs, const QString& selector, Duration length);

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

/// Makes up a component's Lease from its replicas' leader gauges, for a store without kube-state-metrics.
class ClaimedLease {
public:
    /// The Lease is reported as if by the watch of that name.
    ClaimedLease(const catalog::Component& component, QString watch);

    /// Takes each fact about the component, in order, and gives what it says of the Lease.
    std::optional<Fact> take(const TimedFact& timed);

private:
    struct Claim {
        /// Unknown while the replica does not answer.
        std::optional<bool> leads;
        bool ledLast = false;
        /// It has worked, but not for the usual profile. Its leader gauge is then about another Lease.
        bool isOfAnotherElection = false;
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

    const catalog::Component& m_component;
    QString m_watch;
    std::map<QString, Claim> m_claims;
    bool m_seesUsualProfile = false;
    LeaseRecord m_lease;
    Instant m_claimedAt = Instant::min();
    /// When the leader last claimed to lead.
    Instant m_confirmed;
};

} // namespace leaseline::prometheus
