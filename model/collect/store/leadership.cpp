#include "model/collect/store/leadership.h"

#include "model/collect/store/scrapes/jobs.h"

namespace leaseline::prometheus {

namespace {

std::map<WallTime, std::map<QString, LeaseRecord>> recordsIn(const Answer& answer)
{
    std::map<WallTime, std::map<QString, LeaseRecord>> byTime;
    for (const auto& series : answer.series) {
        const auto name = series.label("lease");
        const auto space = series.ownLabel("namespace");
        // Old releases of kube-state-metrics don't label the renewal with the Lease's namespace, so only the owner's is
        // checked. A Lease of the same name in another namespace is another election.
        const bool isOwner = series.name() == u"kube_lease_owner";
        if (isOwner && space != u"kube-system" && space != "openshift-" + name)
            continue;
        for (const auto& [time, value] : series.samples) {
            auto& record = byTime[time][name];
            if (isOwner) {
                record.name = space + '/' + name;
                record.holder = series.label("lease_holder");
            } else if (value > 0 && value < 1e11) {
                record.renewTime = std::max(record.renewTime.value_or(WallTime()), WallTime(fromSeconds(value)));
            }
        }
    }
    return byTime;
}

} // namespace

SourceFailed noLeasesSince(Instant since)
{
    return {{Source::Leases, usualLeaseWatch},
            GapCause::Empty,
            "Prometheus has no sample of the Leases",
            "Check kube-state-metrics, and the store's scrapes of it.",
            since};
}

Selection leasesSelection(const QStringList& programs, const QString& selector, Duration length)
{
    return {{"kube_lease_owner", "kube_lease_renew_time"}, matcherOf("lease", programs) + selector, length};
}

TimedFacts SampledLeases::take(const Answer& answer, WallTime origin, WallTime until)
{
    const auto byTime = recordsIn(answer);
    for (const auto& series : answer.series) {
        std::vector<WallTime> times;
        std::ranges::transform(series.samples, std::back_inserter(times), &Sample::time);
        m_schedule.learn(times);
    }

    TimedFacts facts;
    const auto noteSilence = [&](WallTime now) {
        if (now <= m_schedule.overdue() || now < origin || std::exchange(m_isSilent, true))
            return;
        facts.push_back({Instant(m_schedule.overdue() - origin),
                         noLeasesSince(Instant(*m_schedule.last() + m_schedule.interval() - origin))});
    };
    for (auto sample = byTime.upper_bound(m_schedule.last().value_or(WallTime())); sample != byTime.end(); ++sample) {
        const auto time = sample->first;
        const Duration resolution = time - m_schedule.last().value_or(time - m_schedule.interval());
        if (!update(sample->second))
            continue;
        noteSilence(time);
        m_schedule.note(time);
        m_isSilent = false;
        LeasesSeen seen{.watch = usualLeaseWatch, .complete = true, .resolution = resolution};
        for (const auto& [name, record] : m_leases) {
            // A store may keep only the owners. Then nothing shows that a Lease has expired.
            seen.leases.emplace_back(record).renewTime = record.renewTime.value_or(time);
        }
        // Of what came before the run, only the last counts.
        if (time <= origin)
            facts.clear();
        facts.push_back({Instant(time - origin), seen});
    }
    noteSilence(until);
    return facts;
}

bool SampledLeases::update(const std::map<QString, LeaseRecord>& records)
{
    bool tookAny = false;
    for (const auto& [name, record] : records) {
        const auto known = m_leases.find(name);
        const bool lags = known != m_leases.end() && record.renewTime && record.renewTime < known->second.renewTime
                          && *known->second.renewTime - *record.renewTime < 30s;
        if (!record.name.isEmpty() && !lags) {
            m_leases[name] = record;
            tookAny = true;
        }
    }
    return tookAny;
}

ClaimedLease::ClaimedLease(const catalog::Component& component, QString watch)
    : m_component(component)
    , m_watch(std::move(watch))
    , m_lease{QString("kube-system/") + component.program}
{
}

void ClaimedLease::note(const Scraped& scraped, Instant time)
{
    auto& claim = m_claims[scraped.target.name];
    const bool isFirst = !claim.index;
    const bool hasNewSeries = isFirst || claim.index->layout() != scraped.scrape.layout;
    catalog::updateIndex(claim.index, m_component, scraped.scrape);
    const auto& inStores = m_component.inStores;
    if (const auto profiles =
            hasNewSeries ? metrics::valuesOfLabel(*scraped.scrape.layout, inStores.profileLabel) : QStringList();
        !profiles.isEmpty()) {
        claim.isOfAnotherElection = !profiles.contains(QLatin1StringView(inStores.usualProfile));
        m_seesUsualProfile = m_seesUsualProfile || !claim.isOfAnotherElection;
    }
    const bool leads = claim.index->claimsToLead(scraped.scrape.values);
    const auto start = claim.index->sum(metric::processStart, scraped.scrape.values);
    const bool isNewProcess =
        start && claim.processStart && std::abs(*start - *claim.processStart) > catalog::startTolerance;
    if (leads && (!claim.ledLast || isNewProcess)) {
        claim.since = time;
        claim.uncertainty = time - (isFirst ? std::min(time, m_confirmed) : claim.seen);
    }
    claim.leads = claim.ledLast = leads;
    claim.processStart = start;
    claim.seen = time;
}

bool ClaimedLease::counts(const Claim& claim) const
{
    return claim.leads == true && !(claim.isOfAnotherElection && m_seesUsualProfile);
}

std::optional<Fact> ClaimedLease::take(const TimedFact& timed)
{
    const auto* scraped = std::get_if<Scraped>(&timed.fact);
    if (scraped != nullptr) {
        note(*scraped, timed.time);
    } else if (const auto* failed = std::get_if<SourceFailed>(&timed.fact)) {
        m_claims[failed->target.name].leads.reset();
    } else {
        return std::nullopt;
    }

    // Of two that claim to lead, the newer is right, and the other has not noticed yet.
    const auto leader = std::ranges::max_element(
        m_claims, {}, [this](const auto& each) { return std::pair(counts(each.second), each.second.since); });
    const auto& claim = leader->second;
    if (!counts(claim)) {
        // A replica that does not answer may still lead, so this is a gap in our data, and not time without a leader.
        // But a component that may be hidden adds no gap while its leader has never been in sight.
        if (timed.time <= Instant() || (!m_lease.transitions && (timed.time < Instant(5s) || m_component.mayBeHidden)))
            return std::nullopt;
        const auto* failed = std::get_if<SourceFailed>(&timed.fact);
        return SourceFailed{{Source::Leases, m_watch},
                            GapCause::Standby,
                            QString("no %1 that Prometheus reached says that it leads").arg(m_component.noun),
                            "With kube-state-metrics' Lease series, an import can tell who held the Lease.",
                            failed != nullptr ? failed->since : timed.time};
    }
    if (scraped == nullptr || scraped->target.name != leader->first)
        return std::nullopt;

    if (m_lease.holder != leader->first || m_claimedAt != claim.since)
        m_lease.transitions = m_lease.transitions.value_or(0) + 1;
    const Duration resolution = std::min(claim.uncertainty, timed.time - m_confirmed);
    m_claimedAt = claim.since;
    m_confirmed = timed.time;
    m_lease.holder = leader->first;
    m_lease.renewTime = scraped->date;
    return LeasesSeen{
        .watch = m_watch, .complete = true, .leases = {m_lease}, .resolution = std::max<Duration>(resolution, 1ms)};
}

} // namespace leaseline::prometheus
