#include "model/analysis/causes/incidents/inquiry.h"
#include "model/analysis/figures/apiserver/apireadiness.h"

namespace leaseline::analysis {
namespace {

/// A stretch in which etcd did not serve, with what shows it.
struct EtcdOutage {
    Span span;
    std::vector<Sighting> sightings;
    bool lacksQuorum = false;
    /// The time in which a witness showed it. In the rest of the span, etcd may have served.
    Duration shown = 0s;
    Instant unbrokenSince;
    Duration longestUnbroken = 0s;
};

/// When etcd's members are down by this inquiry's account, those of lost hosts included.
std::vector<Span> memberDowntimes(const Inquiry& inquiry)
{
    std::vector<Span> spans;
    for (const auto& fault : inquiry.faults) {
        if (fault.source == Source::Etcd)
            spans.push_back(inquiry.soFar(fault.span));
    }
    for (const auto& incident : inquiry.incidents) {
        if (incident.cause == Cause::HostDown && inquiry.timeline.etcd.members.contains(incident.target))
            spans.push_back(inquiry.soFar(incident.span));
    }
    return spans;
}

std::vector<EtcdOutage> etcdOutagesIn(const Inquiry& inquiry)
{
    const auto& timeline = inquiry.timeline;
    std::vector<EtcdOutage> parts;
    const auto members = std::ssize(timeline.component(Source::Etcd).routes);
    const auto downtimes = memberDowntimes(inquiry);
    for (const Span down : downtimes) {
        std::vector<Instant> ends;
        for (const Span other : downtimes) {
            if (other.from <= down.from && other.to > down.from)
                ends.push_back(other.to);
        }
        std::ranges::sort(ends, std::greater());
        if (const auto tooMany = (members + 1) / 2; members > 0 && std::ssize(ends) >= tooMany)
            parts.push_back({{down.from, ends[size_t(tooMany - 1)]}, {}, true});
    }
    for (const auto& term : touching(timeline.etcd.leadership.terms, inquiry.span)) {
        // A split vote makes an ordinary election last two rounds.
        if (const Span span = inquiry.soFar(term.span); !term.hasLeader && span.length() > 4s)
            parts.push_back({span, {{Sighting::Kind::EtcdLeaderless, span}}});
    }
    // One API server that fails the check while another passes it has a trouble of its own, or with one member.
    for (const auto& readiness : apiReadinessIn(timeline, inquiry.span)) {
        if (readiness.failsEtcdCheck() && readiness.ready.isEmpty()
            && readiness.failedChecks.filter("poststarthook").isEmpty())
            parts.push_back({readiness.span,
                             {{Sighting::Kind::EtcdCheckFailed, readiness.span,
                               readiness.isOfFrontDoor ? QStringList() : readiness.notReady}}});
    }
    std::ranges::stable_sort(parts, {}, [](const EtcdOutage& each) { return each.span.from; });
    std::vector<EtcdOutage> outages;
    for (const auto& part : parts) {
        if (outages.empty() || part.span.from > outages.back().span.to + 6s)
            outages.push_back({part.span});
        auto& outage = outages.back();
        if (outage.shown == 0s || part.span.from > outage.span.to + 500ms)
            outage.unbrokenSince = part.span.from;
        outage.longestUnbroken = std::max(outage.longestUnbroken, part.span.to - outage.unbrokenSince);
        outage.shown += outage.shown == 0s
                            ? part.span.length()
                            : std::max<Duration>(0s, part.span.to - std::max(part.span.from, outage.span.to));
        outage.span = joined(outage.span, part.span);
        outage.lacksQuorum = outage.lacksQuorum || part.lacksQuorum;
        for (const auto& sighting : part.sightings) {
            const auto same = std::ranges::find(outage.sightings, sighting.kind, &Sighting::kind);
            same != outage.sightings.end() ? void(same->span = joined(same->span, sighting.span))
                                           : outage.sightings.push_back(sighting);
        }
    }
    return outages;
}

/// A member that thaws has one long sync to report, so it takes two scrapes of one member to show a slow disk.
std::optional<Sighting> slowSyncsIn(const Timeline& timeline, Span span)
{
    constexpr double slowSeconds = 0.1;
    std::map<QString, int> scrapes;
    Sighting slow{Sighting::Kind::SlowSyncs, {stillOpen, Instant()}};
    double count = 0;
    for (const auto& delay : endingIn(timeline.delays.etcdSyncs, {span.from - 2s, span.to + 10s})) {
        if (delay.seconds < slowSeconds * delay.count)
            continue;
        if (++scrapes[delay.replica] == 2)
            slow.hosts << delay.replica;
        slow.span = joined(slow.span, delay.span);
        slow.value += delay.seconds;
        count += delay.count;
    }
    slow.hosts.sort();
    slow.value /= std::max(1.0, count);
    return slow.hosts.isEmpty() ? std::nullopt : std::optional(slow);
}

Incident& incidentOfMember(Inquiry& inquiry, const ProcessFault& member)
{
    Incident incident{.cause = member.manner == ProcessFault::Manner::Stopped ? Cause::ProcessStopped
                                                                              : Cause::EtcdMemberDown,
                      .target = member.host,
                      .span = member.span};
    inquiry.takeFaults(incident, [&](const ProcessFault& each) {
        return each.source == Source::Etcd && each.replica == member.replica && each.span == member.span;
    });
    // The API servers go on sending requests to a member that hangs. One that ends costs only an election.
    inquiry.disrupt(incident, member.lingers() ? member.span : Span{member.span.from, member.span.from + 4s});
    return inquiry.incidents.emplace_back(std::move(incident));
}

Incident& slowIncidentAt(Inquiry& inquiry, const Sighting& syncs, Span span)
{
    auto known = std::ranges::find_if(inquiry.incidents, [&](const Incident& each) {
        return each.cause == Cause::EtcdSlow && widened(each.span, 10s).touches(span);
    });
    if (known == inquiry.incidents.end()) {
        const bool isOfOne = syncs.hosts.size() == 1 && inquiry.timeline.etcd.members.size() > 1;
        known = inquiry.incidents.insert(
            known,
            {.cause = Cause::EtcdSlow, .target = isOfOne ? syncs.hosts.first() : nameOf(Source::Etcd), .span = span});
        known->addOrigin({syncs.span.from, syncs});
    }
    known->span = joined(known->span, joined(span, syncs.span));
    inquiry.disrupt(*known, span);
    return *known;
}

/// If all members freeze, each finds the others gone when it thaws. So their word against one counts only if one of
/// them was seen to run meanwhile.
bool isBlamedByALiveMember(const ProcessFault& fault, const Timeline& timeline, Span outage)
{
    return fault.manner != ProcessFault::Manner::CutOff
           || std::ranges::any_of(timeline.etcd.members, [&](const auto& other) {
                  return other.first != fault.replica
                         && timeline.healthOf({Source::Etcd, other.first}).covered(outage) * 4 > outage.length();
              });
}

/// An API server that waits for one hung member fails its check as it does without etcd. So the check proves no outage
/// while one member still has a leader, and another is out of our sight.
bool mayBeOneUnseenMember(const EtcdOutage& outage, const Timeline& timeline)
{
    const auto& members = timeline.component(Source::Etcd).routes;
    const auto answered = std::ranges::count_if(members, [&](const ScrapeRoute& each) {
        return timeline.healthOf({Source::Etcd, each.name}).covered(outage.span) * 2 > outage.span.length();
    });
    return answered > 0 && answered < std::ssize(members)
           && std::ranges::count(outage.sightings, Sighting::Kind::EtcdLeaderless, &Sighting::kind) == 0;
}

Incident& causeOfOutage(Inquiry& inquiry, const EtcdOutage& outage)
{
    const Span onset{outage.span.from - 15s, outage.span.to};
    const auto isInvolved = [&](const ProcessFault& fault) {
        return fault.source == Source::Etcd
               && (onset.contains(fault.span.from) || (fault.lingers() && fault.span.touches(outage.span)));
    };
    const auto member = std::ranges::find_if(inquiry.faults, isInvolved);
    const auto syncs = slowSyncsIn(inquiry.timeline, outage.span);
    if (!outage.lacksQuorum || member == inquiry.faults.end()) {
        const auto earlier =
            std::find_if(inquiry.incidents.rbegin(), inquiry.incidents.rend(), [&](const Incident& each) {
                return (each.cause == Cause::HostDown || each.cause == Cause::EtcdMemberDown) && each.disruption
                       && widened(*each.disruption, 6s).touches(outage.span);
            });
        if (earlier != inquiry.incidents.rend())
            return *earlier;
    }
    const bool hasAMemberEnded = std::ranges::any_of(
        inquiry.faults, [&](const ProcessFault& each) { return isInvolved(each) && !each.lingers(); });
    // A member whose disk is stuck may answer no scrape either.
    if (syncs && !hasAMemberEnded && (member == inquiry.faults.end() || syncs->span.from < member->span.from - 2s)) {
        auto& slow = slowIncidentAt(inquiry, *syncs, outage.span);
        inquiry.takeFaults(slow, isInvolved);
        return slow;
    }
    // The others replace one lost member within a round or two, so a longer time without a leader is more than that.
    const bool couldNotElect = std::ranges::any_of(outage.sightings, [](const Sighting& each) {
        return each.kind == Sighting::Kind::EtcdLeaderless && each.span.length() > 7s;
    });
    if (member != inquiry.faults.end() && !outage.lacksQuorum && !couldNotElect
        && isBlamedByALiveMember(*member, inquiry.timeline, outage.span))
        return incidentOfMember(inquiry, ProcessFault(*member));
    // Checks that fail only now and then are what one bad member among good ones looks like.
    const bool isSteady = outage.longestUnbroken > 7s || outage.shown * 6 > outage.span.length() * 5;
    const bool isProved = outage.lacksQuorum || (isSteady && !mayBeOneUnseenMember(outage, inquiry.timeline));
    Incident incident{.cause = isProved ? Cause::EtcdUnavailable : Cause::Unknown,
                      .target = nameOf(Source::Etcd),
                      .span = outage.span};
    inquiry.takeFaults(incident, isInvolved);
    return inquiry.incidents.emplace_back(std::move(incident));
}

void explainOutage(Inquiry& inquiry, const EtcdOutage& outage)
{
    auto& incident = causeOfOutage(inquiry, outage);
    const bool isItsOwnCause = incident.origins.empty();
    for (const auto& sighting : outage.sightings)
        isItsOwnCause ? incident.addOrigin({sighting.span.from, sighting})
                      : incident.steps.push_back({sighting.span.from, sighting});
    inquiry.disrupt(incident, outage.span);
}

void addSlowDisks(Inquiry& inquiry)
{
    for (const auto& finding : inquiry.findings) {
        const auto* slow = std::get_if<evidence::EtcdSlowDisk>(&finding.evidence);
        if (slow == nullptr)
            continue;
        const Span span = inquiry.soFar(finding.span);
        const Sighting byFinding{Sighting::Kind::SlowSyncs, span, {slow->member}};
        slowIncidentAt(inquiry, slowSyncsIn(inquiry.timeline, span).value_or(byFinding), finding.span);
    }
}

/// etcd's alarm is in no metric, and a database that is nearly full still serves. So it takes a file that has reached
/// its quota, or one that nearly has and writes that fail.
void addFullDatabases(Inquiry& inquiry)
{
    for (const auto& finding : inquiry.findings) {
        const auto* quota = std::get_if<evidence::EtcdQuota>(&finding.evidence);
        const auto isKnown = [&](const Incident& each) {
            return each.cause == Cause::EtcdFull && each.span.touches(finding.span);
        };
        if (quota == nullptr || std::ranges::any_of(inquiry.incidents, isKnown))
            continue;
        auto stall = inquiry.leaseStallIn(widened(finding.span, 4s));
        const auto explainsIt = [&](const Incident& each) {
            return each.disruption && widened(*each.disruption, 3s).contains(stall->from);
        };
        if (stall && std::ranges::any_of(inquiry.incidents, explainsIt))
            stall.reset();
        const auto& sizes = inquiry.timeline.etcd.members.at(quota->member).sizes;
        const auto reached = std::ranges::find_if(sizes, [&](const EtcdMember::Size& size) {
            return size.since >= finding.span.from - 4s && size.quotaBytes && size.bytes >= *size.quotaBytes;
        });
        if (reached == sizes.end() && !stall)
            continue;
        const Span span{reached != sizes.end() ? reached->since : stall->from, finding.span.to};
        Incident incident{.cause = Cause::EtcdFull, .target = nameOf(Source::Etcd), .span = span};
        incident.addOrigin(
            {span.from, Sighting{Sighting::Kind::QuotaReached, span, {quota->member}, quota->quotaBytes}});
        inquiry.disrupt(incident, {span.from - 4s, span.to});
        inquiry.incidents.push_back(std::move(incident));
    }
}

/// Where the members are hidden, the API servers show that etcd is slow, but not whether its disk is to blame.
void addSlowRequests(Inquiry& inquiry)
{
    constexpr double slowSeconds = 0.2;
    const auto& timeline = inquiry.timeline;
    std::vector<Sighting> slow;
    for (const auto& [name, view] : timeline.etcd.byApiServers) {
        for (const auto& interval : endingIn(timeline.apiCalls.replicas.at(name).intervals, inquiry.span)) {
            if (!interval.timed || timeline.healthOf(Source::Etcd).covered(interval.span) > 0s)
                continue;
            const auto requests = view.requests.sum(interval.span)[{}];
            if (requests.count() >= 20 && requests.bucketOf(0.5)->lowerBound >= slowSeconds)
                slow.push_back({Sighting::Kind::SlowEtcdRequests, interval.span, {}, requests.quantile(0.5)->value});
        }
    }
    std::ranges::stable_sort(slow, {}, [](const Sighting& each) { return each.span.from; });
    for (auto each = slow.begin(); each != slow.end();) {
        Sighting whole = *each;
        // A balancer may not lead us to the same server again for several scrapes.
        for (; each != slow.end() && each->span.from <= whole.span.to + 30s; ++each)
            whole.span = joined(whole.span, each->span);
        if (std::ranges::any_of(inquiry.incidents, [&](const Incident& other) {
                return other.disruption && other.disruption->touches(whole.span);
            }))
            continue;
        Incident incident{.target = nameOf(Source::Etcd), .span = whole.span};
        incident.addOrigin({whole.span.from, whole});
        inquiry.disrupt(incident, whole.span);
        inquiry.incidents.push_back(std::move(incident));
    }
}

} // namespace

void findEtcdCauses(Inquiry& inquiry)
{
    for (const auto& outage : etcdOutagesIn(inquiry))
        explainOutage(inquiry, outage);
    addSlowDisks(inquiry);
    addSlowRequests(inquiry);
    addFullDatabases(inquiry);
    while (true) {
        const auto member = std::ranges::find(inquiry.faults, Source::Etcd, &ProcessFault::source);
        if (member == inquiry.faults.end())
            break;
        incidentOfMember(inquiry, ProcessFault(*member));
    }
}

} // namespace leaseline::analysis
