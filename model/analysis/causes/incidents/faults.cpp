#include "model/analysis/causes/incidents/faults.h"

#include <algorithm>

namespace leaseline::analysis {
namespace {

using Manner = ProcessFault::Manner;

struct Sign {
    enum class Kind {
        /// A port-forward reached the node, and the port was closed, or silent.
        Closed,
        Silent,
        /// It does not answer by a route that can't tell the two apart.
        Unanswered,
        /// Its pod was replaced, or it said that it was shutting down.
        Orderly,
        Exited,
        Restarted,
        /// It is not ready, as a process is while it starts. That alone is no fault.
        Unready,
        LeaseReleased,
        LeaseMissed,
        LeaseExpired,
        CutOff,
    };

    Kind kind = Kind::Closed;
    Span span;
    std::optional<Exit> exit;
    QString lease;
};

using SignsByReplica = std::map<Target, std::vector<Sign>>;

/// Both components exit with 1 when they lose their Lease, and old releases with 255.
bool mayHaveLostLease(const std::optional<Exit>& exit)
{
    const auto code = exit ? exit->code.value_or(0) : 0;
    return code == 1 || code == 255;
}

/// Go's runtime ends a container's first process with 2 on a SIGTERM that it does not handle, and the
/// controller-manager handles none. Nor does a scheduler before Kubernetes 1.22.
bool isOrderly(const Exit& exit, Source source, const Timeline& timeline)
{
    const int minor = timeline.version.section('.', 1, 1).toInt();
    const bool hasNoHandler =
        source == Source::ControllerManager || (source == Source::Scheduler && minor > 0 && minor < 22);
    const auto code = exit.code.value_or(-1);
    return code == 0 || code == 143 || (code == 2 && hasNoHandler);
}

void addPortSigns(std::vector<Sign>& signs, const Health& health, bool isForwarded, Span span)
{
    for (const auto& gap : touching(health.gaps(), span)) {
        const bool wasUp = !health.good().empty() && health.good().front().from < gap.span.from;
        if (gap.inference == Inference::PodReplaced)
            signs.push_back({Sign::Kind::Orderly, gap.span});
        else if (wasUp && !gap.upstream && gap.status == 0
                 && (gap.cause == GapCause::Unreachable || gap.cause == GapCause::Timeout))
            signs.push_back({!isForwarded                     ? Sign::Kind::Unanswered
                             : gap.cause == GapCause::Timeout ? Sign::Kind::Silent
                                                              : Sign::Kind::Closed,
                             gap.span});
    }
}

void addProcessSigns(std::vector<Sign>& signs, const ProcessHistory& process, Span span)
{
    for (const auto& stop : touching(process.stops, span)) {
        // A container that had ended before the run is no event of it.
        if (stop.span.from > Instant())
            signs.push_back({Sign::Kind::Exited, stop.span, stop.exit});
    }
    for (const auto& restart : process.restarts) {
        const Instant ended =
            restart.exit && restart.exit->at > Instant() ? std::min(*restart.exit->at, restart.at) : restart.at;
        if (span.contains(restart.at))
            signs.push_back({Sign::Kind::Restarted, {ended, restart.at}, restart.exit});
    }
}

void addReadinessSigns(std::vector<Sign>& signs, const History<ProcessHistory::ReadinessSpan>& readiness, Span span)
{
    const auto spans = touching(readiness, span);
    for (auto each = spans.begin(); each != spans.end(); ++each) {
        if (each->failedChecks.contains(u"shutdown"))
            signs.push_back({Sign::Kind::Orderly, each->span});
        else if (each->readiness == Readiness::NotReady && !each->failedChecks.filter("poststarthook").isEmpty())
            signs.push_back({Sign::Kind::Unready, each->span});
        if (each->readiness != Readiness::Silent || each == readiness.begin())
            continue;
        if (each->refusedSince)
            signs.push_back({Sign::Kind::Closed, {*each->refusedSince, each->span.to}});
        // Our tunnel to a server that hangs may lead through that same server, and then fails first.
        const auto& before = *(each - 1);
        const Instant since =
            before.readiness == Readiness::Unseen && before.span.length() < 20s ? before.span.from : each->span.from;
        if (each->refusedSince.value_or(stillOpen) > each->span.from)
            signs.push_back({Sign::Kind::Silent, {since, each->span.to}});
    }
}

void addCutOffSigns(std::vector<Sign>& signs, const EtcdMember& member, const Health& health, Span span)
{
    for (const auto& each : touching(member.cutOffs, span)) {
        // The peers wait 5 s for a silent member, so our own last scrape of it tells better when it went.
        const auto* gap = health.gapAt(each.span.from);
        const bool isSameEvent = gap != nullptr && each.span.from - gap->span.from < 20s;
        signs.push_back({Sign::Kind::CutOff, {isSameEvent ? gap->span.from : each.span.from, each.span.to}});
    }
}

void addLeaseSigns(SignsByReplica& signs, Source source, const ComponentState& state, const LeaseTrack& lease,
                   const Timeline& timeline, Span span)
{
    const auto add = [&](const QString& host, Sign::Kind kind, Span leaderless) {
        const auto* route = routeToHost(state.routes, host);
        signs[{source, route != nullptr ? route->name : host}].push_back({kind, leaderless, {}, lease.name});
    };
    for (const auto& change : timeline.leadership.changesIn(span)) {
        if (change.lease != lease.name)
            continue;
        // Of a change that we did not observe, the Lease's own times still tell whether it ran out.
        const bool wasReleased = change.kind == LeadershipChange::Kind::Released
                                 || (change.kind == LeadershipChange::Kind::Unobserved && change.sinceLastRenewal
                                     && change.sinceLastRenewal < lease.duration);
        add(change.from,
            change.missedRenewals ? Sign::Kind::LeaseMissed
            : wasReleased         ? Sign::Kind::LeaseReleased
                                  : Sign::Kind::LeaseExpired,
            {change.at - change.leaderless.value_or(change.uncertainty.value_or(0s)), change.at});
    }
    if (lease.leaderless.empty() || !lease.leaderless.back().isOpen() || !lease.wasRenewedInSight()
        || lease.leaderless.back().from > span.to)
        return;
    const Span open = lease.leaderless.back();
    const bool wasLate = lease.lateRenewal && lease.lateRenewal->span.to > open.from;
    add(hostOfHolder(lease.holder),
        lease.state == LeaseTrack::State::Expired ? Sign::Kind::LeaseExpired
        : wasLate                                 ? Sign::Kind::LeaseMissed
                                                  : Sign::Kind::LeaseReleased,
        open);
}

const LeaseTrack* leaseOfReplicas(Source source, const ComponentState& state, const Timeline& timeline)
{
    for (const auto& [key, other] : timeline.otherSchedulers) {
        if (&other.state == &state) {
            const auto found = timeline.leadership.leases.find(other.lease);
            return found != timeline.leadership.leases.end() ? &found->second : nullptr;
        }
    }
    return timeline.leadership.leaseOf(catalog::component(source));
}

/// A leader that renews its Lease is alive, whatever its metrics port does.
bool wasRenewing(const LeaseTrack& lease, const ComponentState& state, const QString& replica, Span span)
{
    const Span inner{span.from + 1s, span.to};
    const auto renewal = std::ranges::lower_bound(lease.renewals, inner.from);
    const auto* term = renewal != lease.renewals.end() && *renewal < inner.to - 1s ? lease.termAt(*renewal) : nullptr;
    const auto* route =
        term != nullptr && term->span.from < span.from ? routeToHost(state.routes, term->host) : nullptr;
    return route != nullptr && route->name == replica;
}

void addSignsOf(SignsByReplica& signs, Source source, const ComponentState& state, const Timeline& timeline, Span span)
{
    const auto* lease = leaseOfReplicas(source, state, timeline);
    for (const auto& [name, process] : state.processes) {
        const auto route = std::ranges::find(state.routes, name, &ScrapeRoute::name);
        auto& own = signs[{source, name}];
        // An API server's scrapes are rare and heavy, so its readiness is the better witness where we have it.
        if (process.readiness.empty() && name != catalog::component(source).wholeName)
            addPortSigns(own, timeline.healthOf({source, name}),
                         route == state.routes.end() || route->kind == RouteKind::PortForward, span);
        std::erase_if(own, [&, replica = name](const Sign& sign) {
            return lease != nullptr && sign.kind != Sign::Kind::Orderly
                   && wasRenewing(*lease, state, replica, {sign.span.from, std::min(sign.span.to, timeline.end)});
        });
        addProcessSigns(own, process, span);
        addReadinessSigns(own, process.readiness, span);
        if (const auto member = timeline.etcd.members.find(name);
            source == Source::Etcd && member != timeline.etcd.members.end())
            addCutOffSigns(own, member->second, timeline.healthOf({source, name}), span);
    }
    if (lease != nullptr)
        addLeaseSigns(signs, source, state, *lease, timeline, span);
}

Manner mannerOf(const ProcessFault& fault, std::span<const Sign> signs, const Timeline& timeline)
{
    using enum Sign::Kind;
    const auto first = [&](Sign::Kind kind) {
        const auto found = std::ranges::find(signs, kind, &Sign::kind);
        return found != signs.end() ? found->span.from : stillOpen;
    };
    const auto has = [&](Sign::Kind kind) { return first(kind) != stillOpen; };
    const Instant ended = std::min({first(Closed), first(Exited), first(Restarted)});
    // A port that is closed refuses at once, so a replica that was silent for long and did not end was hung.
    if (has(Silent) && first(Silent) + 4s < ended)
        return Manner::Hung;
    if (has(CutOff) && fault.exit && fault.exit->at > first(CutOff) + 8s)
        return Manner::CutOff;
    // An API server that is told to stop closes its port, and then waits for its watches until it is killed.
    const bool drained = fault.source == Source::ApiServer && has(Closed) && fault.exit
                         && fault.exit->at > first(Closed) + 3s && fault.exit->reason != u"OOMKilled";
    // A scheduler that can't renew its Lease releases it too, if it can.
    if (has(LeaseReleased) && !has(Orderly) && mayHaveLostLease(fault.exit))
        return Manner::LostLease;
    if (has(LeaseReleased) || has(Orderly) || drained || (fault.exit && isOrderly(*fault.exit, fault.source, timeline)))
        return Manner::Stopped;
    // A process that crashes with 1 stops renewing at that moment, and one that gives up does so long after.
    const bool gaveUp = mayHaveLostLease(fault.exit) && has(LeaseExpired) && fault.exit->at > first(LeaseExpired) + 3s;
    if ((has(LeaseMissed) && (!fault.exit || mayHaveLostLease(fault.exit))) || gaveUp)
        return Manner::LostLease;
    // It had stopped working long before it ended, so its exit is not what went wrong.
    if (has(LeaseExpired) && fault.exit && fault.exit->at > first(LeaseExpired) + 8s
        && ended > first(LeaseExpired) + 8s)
        return Manner::Unseen;
    if (fault.exit && fault.exit->code)
        return Manner::Crashed;
    if (ended == stillOpen)
        return has(LeaseExpired) ? Manner::Unseen : has(CutOff) ? Manner::CutOff : Manner::Ended;
    return !has(LeaseExpired)                                        ? Manner::Ended
           : has(Closed) && first(Closed) > first(LeaseExpired) + 6s ? Manner::LostLease
                                                                     : Manner::Crashed;
}

std::optional<ProcessFault> faultOf(const Target& replica, std::span<const Sign> signs, Span span,
                                    const Timeline& timeline)
{
    using enum Sign::Kind;
    // One failed scrape may be a tunnel that broke.
    const auto isWeak = [&](const Sign& sign) {
        const bool isBrief = std::min(sign.span.to, timeline.end) - sign.span.from < 3s;
        return sign.kind == Unready
               || (isBrief
                   && (sign.kind == Closed || sign.kind == Silent || sign.kind == Unanswered || sign.kind == CutOff));
    };
    if (std::ranges::all_of(signs, isWeak))
        return std::nullopt;
    const bool isAtFrontDoor = replica.name.startsWith(QLatin1StringView(catalog::component(replica.source).wholeName))
                               && catalog::component(replica.source).hasFrontDoor();
    ProcessFault fault{.source = replica.source,
                       .host = isAtFrontDoor ? QString() : replica.name,
                       .span = span,
                       .replica = replica.name};
    for (const auto& sign : signs) {
        fault.exit = fault.exit ? fault.exit : sign.exit;
        fault.lease = fault.lease.isEmpty() ? sign.lease : fault.lease;
    }
    fault.manner = mannerOf(fault, signs, timeline);
    return fault;
}

/// Whether the sign is of the same fault as those before it, which cover `joint`.
bool continues(const Sign& sign, Span joint, Instant restarted)
{
    const bool isOfNewProcess = !sign.lease.isEmpty() && sign.span.from > restarted;
    // A leader that thaws goes on for its renew deadline, and only then exits.
    return !isOfNewProcess && sign.span.from - (mayHaveLostLease(sign.exit) ? 15s : 3s) <= joint.to;
}

/// A holder that let its Lease run out, and was never heard from again, has had one fault until it ends.
bool endsTheSameSilence(const Sign& sign, const Sign& first, const Health& health, Instant restarted)
{
    return first.kind == Sign::Kind::LeaseExpired && sign.exit && restarted == stillOpen
           && sign.span.from < first.span.to + 2min && health.covered({first.span.to, sign.span.from}) == 0s;
}

/// Exit code 2 may be a SIGTERM or a panic. A rollout stops each replica once, and a bug strikes again.
void doubtRepeatedStops(std::vector<ProcessFault>& faults)
{
    std::map<Target, ProcessFault*> last;
    for (auto& fault : faults) {
        if (fault.manner != Manner::Stopped || !fault.exit || fault.exit->code != 2)
            continue;
        if (auto* before = std::exchange(last[{fault.source, fault.replica}], &fault);
            before != nullptr && fault.span.from - before->span.from < 6min)
            before->manner = fault.manner = Manner::Ended;
    }
}

} // namespace

std::vector<ProcessFault> processFaultsIn(const Timeline& timeline, Span span)
{
    SignsByReplica signs;
    for (const auto& component : catalog::components())
        addSignsOf(signs, component.source, timeline.component(component.source), timeline, span);
    for (const auto& [key, other] : timeline.otherSchedulers)
        addSignsOf(signs, Source::Scheduler, other.state, timeline, span);

    std::vector<ProcessFault> faults;
    for (auto& [target, list] : signs) {
        std::ranges::stable_sort(list, {}, [](const Sign& sign) { return sign.span.from; });
        for (auto first = list.begin(); first != list.end();) {
            Span joint = first->span;
            auto last = first;
            for (Instant restarted = stillOpen;
                 last != list.end()
                 && (continues(*last, joint, restarted)
                     || endsTheSameSilence(*last, *first, timeline.healthOf(target), restarted));
                 ++last) {
                joint.to = std::max(joint.to, last->span.to);
                restarted = last->kind == Sign::Kind::Restarted ? last->span.to : restarted;
            }
            if (const auto fault = faultOf(target, {std::exchange(first, last), last}, joint, timeline))
                faults.push_back(*fault);
        }
    }
    std::ranges::stable_sort(faults, {}, [](const ProcessFault& fault) { return fault.span.from; });
    doubtRepeatedStops(faults);
    return faults;
}

} // namespace leaseline::analysis
