#include "model/analysis/causes/incidents/incidents.h"

#include "model/analysis/causes/incidents/inquiry.h"
#include "model/analysis/figures/proof/sight.h"
#include "model/analysis/findings/findingtracker.h"

namespace leaseline::analysis {
namespace {

Instant endOf(const Incident& incident, const Timeline& timeline)
{
    const bool isOfReplicas = incident.origins.size() == incident.faults().size() || incident.cause == Cause::HostDown;
    const bool isLeftToOthers = isOfReplicas && incident.cause != Cause::EtcdUnavailable;
    Instant end = incident.span.isOpen() && isLeftToOthers ? incident.span.from + 1s : incident.span.to;
    if (incident.disruption)
        end = std::max(end, incident.disruption->to >= timeline.end
                                    && !(isLeftToOthers && timeline.healthOf(Source::ApiServer).isGood())
                                ? stillOpen
                                : incident.disruption->to);
    for (const auto& step : incident.steps) {
        const auto* fault = std::get_if<ProcessFault>(&step.what);
        const auto lease =
            fault != nullptr ? timeline.leadership.leases.find(fault->lease) : timeline.leadership.leases.end();
        if (lease != timeline.leadership.leases.end() && !lease->second.isHeld() && !lease->second.leaderless.empty()
            && lease->second.leaderless.back().isOpen() && fault->span.contains(lease->second.leaderless.back().from))
            return stillOpen;
        end = std::max(end, step.at);
    }
    return end == stillOpen ? end : std::min(end, timeline.end);
}

/// The component in which it began, if it began in one.
std::optional<Source> layerOf(const Incident& incident)
{
    if ((incident.cause != Cause::HostDown && incident.cause <= Cause::EtcdMemberDown)
        || incident.target == nameOf(Source::Etcd))
        return Source::Etcd;
    const auto faults = incident.faults();
    return incident.target == nameOf(Source::ApiServer) ? Source::ApiServer
           : faults.empty()                             ? std::nullopt
                                                        : std::optional(faults.front().source);
}

/// Says of each layer below the cause whether we saw it to be well when the incident began.
void noteSight(Incident& incident, const std::vector<Incident>& all, const Timeline& timeline)
{
    if (incident.cause == Cause::ObserverOffline || incident.cause == Cause::HostDown)
        return;
    const Span onset{incident.span.from, std::min(incident.span.from + 5s, timeline.end)};
    const auto wasSeen = [&](const Health& health) { return health.covered(onset) * 2 > onset.length(); };
    const auto faults = incident.faults();
    const bool isOfEtcd = layerOf(incident) == Source::Etcd;
    const bool isOfApi = layerOf(incident) == Source::ApiServer;
    if (!isOfEtcd)
        (wasSeen(timeline.healthOf(Source::Etcd)) ? incident.ruledOut : incident.notSeen).push_back(Source::Etcd);
    else if (!timeline.hasSeen(Source::Etcd))
        incident.notSeen.push_back(Source::Etcd);
    if (!isOfEtcd && !isOfApi)
        (wasSeen(timeline.healthOf(Source::ApiServer)) ? incident.ruledOut : incident.notSeen)
            .push_back(Source::ApiServer);
    std::erase_if(incident.ruledOut, [&](Source layer) {
        return std::ranges::any_of(all, [&](const Incident& other) {
            return other.disruption && other.disruption->touches(onset)
                   && (other.cause == Cause::HostDown || layerOf(other) == layer);
        });
    });
    for (const auto& fault : faults) {
        if (fault.manner == ProcessFault::Manner::Unseen && std::ranges::count(incident.notSeen, fault.source) == 0)
            incident.notSeen.push_back(fault.source);
    }
}

std::optional<PodEffect> effectOf(const Incident& incident, const Timeline& timeline)
{
    // The backlog that it leaves takes a while to drain.
    constexpr Duration aftermath = 10s;
    const Span during{incident.span.from, std::min(incident.span.to, timeline.end)};
    const auto intervals = endingIn(timeline.pods.intervals, {during.from, during.to + aftermath});
    if (intervals.empty() || incident.cause == Cause::ObserverOffline)
        return std::nullopt;
    PodEffect effect{.isPartial = timeline.healthOf(Source::Pods).covered(during) < during.length()};
    std::optional<Instant> lastBind;
    for (const auto& interval : endingIn(timeline.pods.intervals, {during.from - 5s, during.from}))
        lastBind = std::max(lastBind, timeline.podsOf(interval).lastBind);
    const auto noteStall = [&](Instant until) {
        if (lastBind && *lastBind < during.to
            && until - *lastBind > std::max<Duration>(2s, effect.withoutBinds.value_or(0s)))
            effect.withoutBinds = until - *lastBind;
    };
    for (const auto& interval : intervals) {
        const auto own = timeline.podsOf(interval);
        if (!interval.lagged)
            effect.pendingPeak = std::max(effect.pendingPeak, own.waitingPeak);
        effect.longestWait = std::max(effect.longestWait, interval.waits(PodScope::Own).longest);
        // Binds whose times are unknown may have been made at any moment.
        if (own.bound > 0 && !interval.timed)
            lastBind.reset();
        for (const auto& counts : interval.schedulers) {
            for (const auto& burst : timeline.scheduling.profiles.contains(counts.schedulerName) && interval.timed
                                         ? counts.binds
                                         : std::vector<BindBurst>()) {
                noteStall(burst.first);
                lastBind = std::max(lastBind.value_or(burst.last), burst.last);
            }
        }
        if (own.bound == 0 && own.backlog.waiting > 0 && interval.timed)
            noteStall(interval.span.to);
    }
    return effect;
}

} // namespace

std::vector<Incident> incidentsIn(const Timeline& timeline, Span range)
{
    // Wide enough for the whole of an incident that the range cuts, a rollout included.
    constexpr Duration margin = 10min;
    // A silent process is known as such only when its scrape has timed out.
    constexpr Duration timeToSettle = 8s;
    const Span span{std::max(Instant(), range.from - margin), std::min(timeline.end, range.to + margin)};
    Inquiry inquiry{timeline, span, processFaultsIn(timeline, span), frontDoorOutagesIn(timeline, span),
                    findingsIn(timeline, span)};
    for (const auto find : {findOurOwnOutages, findLostHosts, findEtcdCauses, findApiServerCauses, findHiddenHosts,
                            findHolderCauses, attachEffects})
        find(inquiry);

    auto incidents = std::move(inquiry.incidents);
    for (auto& incident : incidents) {
        std::ranges::stable_sort(incident.steps, {},
                                 [&](const IncidentStep& step) { return std::pair(step.at, step.what.index()); });
        std::ranges::stable_sort(incident.origins, {}, &IncidentStep::at);
        incident.span = {std::max(Instant(), std::min(incident.span.from, incident.origins.front().at)),
                         endOf(incident, timeline)};
    }
    for (auto& incident : incidents)
        noteSight(incident, incidents, timeline);
    std::erase_if(incidents, [&](const Incident& each) {
        return !each.span.touches(range) || (!timeline.ended && timeline.end - each.span.from < timeToSettle);
    });
    for (auto& incident : incidents)
        incident.effect = effectOf(incident, timeline);
    std::ranges::stable_sort(incidents, {}, [](const Incident& each) { return each.span.from; });
    return incidents;
}

Proof proofOfIncidents(const Timeline& timeline, Span range, const QString& causeId)
{
    Proof proof;
    for (const char* finding : {"lease-at-risk", "api-not-ready", "scheduler-restarted"})
        proof &= proofOfFindings(timeline, range, finding);
    if (timeline.hasSeen(Source::Etcd))
        proof &= proofOfFindings(timeline, range, "etcd-no-leader");
    // As with findings, a component that was never in reach counts only against a requirement on its own causes.
    const auto isAsked = [&](Cause cause) { return causeId == QLatin1StringView(causeIds.at(size_t(cause))); };
    if (isAsked(Cause::EtcdSlow) || isAsked(Cause::EtcdFull) || isAsked(Cause::EtcdMemberDown)
        || isAsked(Cause::HostDown))
        proof &= proofOfSight(timeline, Source::Etcd, range);
    if (isAsked(Cause::ApiServerOverloaded))
        proof &= proofOfFindings(timeline, range, "api-throttling");
    return proof;
}

} // namespace leaseline::analysis
