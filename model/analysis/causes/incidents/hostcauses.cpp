#include "model/analysis/causes/incidents/inquiry.h"

namespace leaseline::analysis {
namespace {

/// A standby is scraped each fifth interval, so the components of one host are missed this far apart.
Duration togetherIn(const Timeline& timeline)
{
    return std::max<Duration>(8s, 5 * timeline.run.interval + 3s);
}

struct HostLoss {
    Span span;
    /// We only lost the way to its processes, as when its kubelet ends.
    bool isOnlyOutOfSight = true;
};

std::map<QString, std::vector<Target>> targetsByHost(const Inquiry& inquiry)
{
    const auto& timeline = inquiry.timeline;
    // The status of its pod may be all that we have seen of a process.
    const auto isKnown = [&](const Target& target) {
        return !timeline.healthOf(target).good().empty()
               || std::ranges::any_of(inquiry.faults, [&](const ProcessFault& each) {
                      return each.exit && each.source == target.source && each.replica == target.name;
                  });
    };
    std::map<QString, std::vector<Target>> hosts;
    for (const auto& component : catalog::components()) {
        for (const auto& route : timeline.component(component.source).routes) {
            if (const Target target{component.source, route.name}; route.isHost && isKnown(target))
                hosts[route.name].push_back(target);
        }
    }
    return hosts;
}

std::vector<Instant> onsetsOn(const Inquiry& inquiry, const QString& host, const Target& anyTarget)
{
    std::vector<Instant> onsets;
    for (const auto& fault : inquiry.faults) {
        if (fault.host == host)
            onsets.push_back(fault.span.from);
    }
    for (const auto& gap : touching(inquiry.timeline.healthOf(anyTarget).gaps(), inquiry.span)) {
        if (gap.upstream)
            onsets.push_back(gap.span.from);
    }
    std::ranges::sort(onsets);
    return onsets;
}

bool didAnotherHostAnswer(const Timeline& timeline, const QString& host, Span span)
{
    return std::ranges::any_of(timeline.health, [&](const auto& each) {
        const auto& [target, health] = each;
        return target.scrapedComponent() != nullptr && target.name != host && target != Target::whole(target.source)
               && target.source != Source::ApiServer && health.covered(span) * 2 > span.length()
               && health.lastAnswer() > span.middle();
    });
}

/// From the target's first gap near that time until it answers again, if that is long and it is our way to it that
/// failed.
std::optional<Span> noWayTo(const Inquiry& inquiry, const Target& target, Instant onset)
{
    const auto& health = inquiry.timeline.healthOf(target);
    const Duration together = togetherIn(inquiry.timeline);
    const Duration lateness = std::max(together, inquiry.timeline.scrapeInterval(target.source) + 2s);
    std::optional<Span> span;
    // An API server's scrapes fail much later than its probes.
    const auto& processes = inquiry.timeline.component(target.source).processes;
    if (const auto process = processes.find(target.name); process != processes.end()) {
        for (const auto& each : touching(process->second.readiness, widened({onset, onset}, together))) {
            if (each.readiness == Readiness::Unseen && each.span.from > onset - together)
                span = joined(span.value_or(each.span), each.span);
        }
    }
    for (const auto& gap : touching(health.gaps(), {onset - together, inquiry.span.to})) {
        if (span ? gap.span.from > span->to : gap.span.from > onset + lateness)
            break;
        if (span || (gap.upstream && gap.span.from > onset - together))
            span = joined(span.value_or(gap.span), gap.span);
    }
    return span && inquiry.soFar(*span).length() > 3s
                   && didAnotherHostAnswer(inquiry.timeline, target.name, inquiry.soFar(*span))
               ? span
               : std::nullopt;
}

/// An API server renews a Lease of its own every 10 s, which shows that it lives where no port-forward does.
bool didAnApiServerStopRenewing(const Timeline& timeline, Span span)
{
    constexpr Duration overdue = 14s;
    return std::ranges::any_of(timeline.leadership.apiServerLeases, [&](const auto& entry) {
        const auto& renewals = entry.second.renewals;
        const auto next = std::ranges::upper_bound(renewals, span.from);
        if (next == renewals.begin() || !entry.second.wasRenewedInSight() || span.from - *(next - 1) > overdue)
            return false;
        const Span silence{*(next - 1), next != renewals.end() ? *next : timeline.end};
        return silence.length() > overdue
               && timeline.healthOf({Source::Leases, entry.second.watch}).covered(silence) > overdue;
    });
}

std::optional<HostLoss> lossOf(const Inquiry& inquiry, const QString& host, const std::vector<Target>& targets,
                               Instant onset)
{
    const Duration together = togetherIn(inquiry.timeline);
    // No tunnel can be opened while the API is down, so an outage that began earlier explains the silence.
    if (std::ranges::any_of(inquiry.outages, [&](const FrontDoorOutage& each) {
            return each.span.from < onset - together && each.span.contains(onset);
        }))
        return std::nullopt;
    // A holder that gave up its Lease and exited did so on a host that ran.
    if (std::ranges::any_of(inquiry.faults, [&](const ProcessFault& each) {
            return each.host == host && each.manner == ProcessFault::Manner::LostLease && each.exit
                   && each.exit->code == 1 && each.exit->at > onset && each.exit->at < onset + longestDetour;
        }))
        return std::nullopt;
    HostLoss loss{{onset, onset}};
    std::vector<Source> down;
    Duration shortestUnreached = Duration::max();
    for (const auto& target : targets) {
        const auto fault = std::ranges::find_if(inquiry.faults, [&](const ProcessFault& each) {
            // If we did not see the host go, all its processes still end together when it boots.
            const bool endedThen = each.exit && each.exit->at > onset - 3s && each.exit->at < onset + 3s;
            return each.source == target.source && each.host == host
                   && (std::chrono::abs(each.span.from - onset) <= together || endedThen)
                   && each.manner != ProcessFault::Manner::LostLease;
        });
        const auto unreached = noWayTo(inquiry, target, onset);
        // A Lease that runs out says nothing of the host, since all run out together when etcd stalls.
        const bool isDown = fault != inquiry.faults.end()
                            && (unreached || fault->exit || fault->manner != ProcessFault::Manner::Unseen);
        if (!isDown && !unreached)
            return std::nullopt;
        if (isDown)
            down.push_back(target.source);
        else
            shortestUnreached = std::min(shortestUnreached, inquiry.soFar(*unreached).length());
        loss.span = joined(loss.span, isDown ? fault->span : *unreached);
    }
    const auto& timeline = inquiry.timeline;
    const bool lostEtcdLead =
        std::ranges::any_of(timeline.etcd.leadership.changes, [&](const EtcdLeadership::Change& change) {
            return change.from == host && change.span.touches(widened({onset, onset}, together));
        });
    // Tunnels that led through an API server which hangs are silent for a while, whatever their hosts do. So it takes
    // the word of etcd's other members or, on a host without etcd, more time.
    const bool isDown =
        timeline.etcd.members.contains(host)
            ? lostEtcdLead || std::ranges::count(down, Source::Etcd) > 0
            : shortestUnreached > longestDetour && (!down.empty() || didAnApiServerStopRenewing(timeline, loss.span));
    loss.isOnlyOutOfSight = !isDown;
    return loss;
}

void addLostHost(Inquiry& inquiry, const QString& host, const HostLoss& loss)
{
    Incident incident{
        .cause = loss.isOnlyOutOfSight ? Cause::Unknown : Cause::HostDown, .target = host, .span = loss.span};
    inquiry.takeFaults(
        incident, [&](const ProcessFault& fault) { return fault.host == host && loss.span.contains(fault.span.from); });
    if (incident.origins.size() < 2)
        incident.addOrigin({loss.span.from, Sighting{Sighting::Kind::NoWayToHost, loss.span, {host}}});
    // Connections to a host that is gone hang until they time out.
    if (!loss.isOnlyOutOfSight)
        inquiry.disrupt(incident, {loss.span.from, std::min(loss.span.to, loss.span.from + 15s)});
    inquiry.incidents.push_back(std::move(incident));
}

template <typename Counts>
void addLostHosts(Inquiry& inquiry, Counts counts)
{
    for (const auto& [host, targets] : targetsByHost(inquiry)) {
        if (targets.size() < 2)
            continue;
        Instant explainedUntil = Instant::min();
        for (const Instant onset : onsetsOn(inquiry, host, targets.front())) {
            if (const auto loss = onset > explainedUntil ? lossOf(inquiry, host, targets, onset) : std::nullopt;
                loss && counts(host, *loss)) {
                addLostHost(inquiry, host, *loss);
                explainedUntil = loss->span.to;
            }
        }
    }
}

} // namespace

void findOurOwnOutages(Inquiry& inquiry)
{
    const auto add = [&](Sighting::Kind kind, Span span) {
        auto& incident = inquiry.incidents.emplace_back(
            Incident{.cause = Cause::ObserverOffline, .target = "leaseline", .span = span});
        incident.addOrigin({span.from, Sighting{kind, span}});
    };
    for (const auto& gap : touching(inquiry.timeline.healthOf(Source::Recorder).gaps(), inquiry.span))
        add(Sighting::Kind::Asleep, gap.span);
    std::erase_if(inquiry.outages, [&](const FrontDoorOutage& outage) {
        if (outage.blame == FrontDoorOutage::Blame::OurLink)
            add(Sighting::Kind::ApiOutOfReach, outage.span);
        return outage.blame == FrontDoorOutage::Blame::OurLink;
    });
    // All our tunnels are opened anew when the link is back, and answer late. Only a silence that outlasts that is the
    // process's own.
    std::erase_if(inquiry.faults, [&](const ProcessFault& fault) {
        return isMereSilence(fault) && std::ranges::any_of(inquiry.incidents, [&](const Incident& ours) {
                   return fault.span.from > ours.span.from - 2s
                          && inquiry.soFar(fault.span).to - longestDetour < ours.span.to;
               });
    });
}

void findLostHosts(Inquiry& inquiry)
{
    addLostHosts(inquiry, [](const QString&, const HostLoss& loss) { return !loss.isOnlyOutOfSight; });
    // The other API servers wait for that host's etcd member when it goes, and again while it catches up.
    for (auto& lost : inquiry.incidents) {
        std::erase_if(inquiry.faults, [&](const ProcessFault& fault) {
            const bool isEffect = lost.cause == Cause::HostDown && fault.source == Source::ApiServer
                                  && inquiry.isBriefSilence(fault) && lost.span.contains(fault.span.from);
            if (isEffect)
                lost.steps.push_back({fault.span.from, fault});
            return isEffect;
        });
    }
}

void findHiddenHosts(Inquiry& inquiry)
{
    // All our tunnels to one host may have led through an API server that failed.
    addLostHosts(inquiry, [&](const QString& host, const HostLoss& loss) {
        return loss.isOnlyOutOfSight && inquiry.soFar(loss.span).length() > longestDetour
               && std::ranges::none_of(inquiry.incidents, [&](const Incident& each) {
                      return (each.target == host && each.span.touches(loss.span))
                             || (each.disruption && widened(*each.disruption, 5s).contains(loss.span.from));
                  });
    });
}

} // namespace leaseline::analysis
