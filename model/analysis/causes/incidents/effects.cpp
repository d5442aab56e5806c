#include "model/analysis/causes/incidents/inquiry.h"

namespace leaseline::analysis {
namespace {

void attach(Incident* incident, IncidentStep step)
{
    if (incident != nullptr)
        incident->steps.push_back(std::move(step));
}

/// Finds the incident that an event belongs to. Each function gives null if none explains it.
class Owners {
public:
    explicit Owners(Inquiry& inquiry)
        : m_inquiry(inquiry)
    {
        for (auto& incident : inquiry.incidents) {
            for (const auto& step : incident.steps) {
                if (const auto* fault = std::get_if<ProcessFault>(&step.what))
                    m_faults.emplace_back(*fault, &incident);
            }
        }
        std::ranges::stable_sort(m_faults, std::greater(), [](const auto& each) { return each.first.span.from; });
    }

    void addReturns()
    {
        const auto addOf = [&](Source source, const ComponentState& state) {
            for (const auto& [name, process] : state.processes) {
                for (const auto& restart : process.restarts)
                    attach(ofReplica({source, name}, restart.at), {restart.at, ProcessReturn{source, name, restart}});
            }
        };
        for (const auto& [source, state] : m_inquiry.timeline.components)
            addOf(source, state);
        for (const auto& [key, other] : m_inquiry.timeline.otherSchedulers)
            addOf(Source::Scheduler, other.state);
    }

    Incident* of(const LeadershipChange& change) const
    {
        auto* own = ofFault(
            [&](const ProcessFault& fault) { return fault.lease == change.lease && fault.span.contains(change.at); });
        const bool wasStalled = change.kind != LeadershipChange::Kind::Released || change.missedRenewals;
        return own != nullptr || !wasStalled ? own
                                             : disruptingAt(change.at - change.sinceLastRenewal.value_or(0s) + 3s);
    }

    Incident* of(const EtcdLeadership::Change& change) const
    {
        auto* own = ofFault([&](const ProcessFault& fault) {
            return fault.source == Source::Etcd && (change.from.isEmpty() || fault.host == change.from)
                   && widened(fault.span, 4s).touches(change.span);
        });
        return own != nullptr ? own : first([&](const Incident& each) {
            return isAtOrBelowEtcd(each) && each.disruption && widened(*each.disruption, 4s).touches(change.span);
        });
    }

    Incident* of(const Finding& finding) const
    {
        using namespace evidence;
        const auto& what = finding.evidence;
        const Instant start = finding.span.from;
        if (auto* own = first([&](const Incident& each) { return isOrigin(finding, each); }))
            return own;
        if (isAnyOf<SchedulerRestarted, DualLeader>(what))
            return ofFault([&](const ProcessFault& fault) {
                return fault.source == Source::Scheduler && fault.host == finding.target
                       && widened(fault.span, 15s).contains(start);
            });
        if (isAnyOf<EtcdSlowDisk, EtcdQuota>(what))
            return first([&](const Incident& each) {
                return each.cause == (isAnyOf<EtcdQuota>(what) ? Cause::EtcdFull : Cause::EtcdSlow)
                       && each.span.touches(finding.span);
            });
        if (isAnyOf<EtcdNoLeader>(what))
            return first([&](const Incident& each) {
                return isAtOrBelowEtcd(each) && each.disruption && widened(*each.disruption, 4s).contains(start);
            });
        auto* own = ofFault([&](const ProcessFault& fault) {
            const bool isIts = isAnyOf<LeaseAtRisk>(what)
                                   ? fault.lease == finding.target
                                   : isAnyOf<ApiNotReady>(what) && fault.source == Source::ApiServer;
            return isIts && widened(fault.span, 3s).contains(start);
        });
        // The last renewal before a stall lies up to a retry period before its cause.
        return own != nullptr                                               ? own
               : isAnyOf<LeaseAtRisk, ApiNotReady, SchedulingStalled>(what) ? disruptingAt(start + 2s)
                                                                            : nullptr;
    }

    Incident* of(const Gap& gap) const
    {
        const Instant start = gap.span.from;
        if (gap.cause == GapCause::NotExposed || gap.cause == GapCause::Empty || gap.cause == GapCause::Malformed)
            return nullptr;
        // An API server's scrape fails up to a period after its probe.
        if (auto* own = gap.target.scrapedComponent() != nullptr ? ofReplica(gap.target, start) : nullptr)
            return own;
        if (auto* host = first([&](const Incident& each) {
                return each.origins.size() != each.faults().size() && each.target == gap.target.name
                       && widened(each.span, 8s).contains(start);
            }))
            return host;
        // A process that was seen to fail by itself, or metrics-server's own error, is no matter of the way to it.
        const bool isOfTheWay =
            gap.upstream || (gap.target.scrapedComponent() == nullptr && gap.target.source != Source::MetricsServer)
            || gap.cause == GapCause::Timeout || gap.target == Target::apiMetrics();
        if (!isOfTheWay)
            return nullptr;
        // A watch that went silent has its gap from its last sign of life.
        auto* ours = first([&](const Incident& each) {
            return each.cause == Cause::ObserverOffline && each.span.touches(gap.span)
                   && gap.span.from > each.span.from - 35s;
        });
        return ours != nullptr ? ours : first([&](const Incident& each) {
            return each.disruption && widened(*each.disruption, 2s).touches(gap.span)
                   && start > each.disruption->from - 35s;
        });
    }

private:
    template <typename... Kinds>
    static bool isAnyOf(const Evidence& evidence)
    {
        return (std::holds_alternative<Kinds>(evidence) || ...);
    }

    static bool isAtOrBelowEtcd(const Incident& incident)
    {
        return incident.cause <= Cause::EtcdMemberDown || incident.target == nameOf(Source::Etcd);
    }

    static bool isOrigin(const Finding& finding, const Incident& incident)
    {
        return std::ranges::any_of(incident.origins, [&](const IncidentStep& step) {
            const auto* other = std::get_if<Finding>(&step.what);
            return other != nullptr && other->id == finding.id && other->span == finding.span;
        });
    }

    template <typename Passes>
    Incident* first(Passes passes) const
    {
        const auto found = std::ranges::find_if(m_inquiry.incidents, passes);
        return found != m_inquiry.incidents.end() ? &*found : nullptr;
    }

    /// An earlier holder of a Lease may still be down, so it is the last fault that passes.
    template <typename Passes>
    Incident* ofFault(Passes passes) const
    {
        const auto found = std::ranges::find_if(m_faults, passes, &std::pair<ProcessFault, Incident*>::first);
        return found != m_faults.end() ? found->second : nullptr;
    }

    Incident* ofReplica(const Target& replica, Instant time) const
    {
        return ofFault([&](const ProcessFault& fault) {
            return fault.source == replica.source && fault.replica == replica.name
                   && widened(fault.span, 2s).contains(time);
        });
    }

    Incident* disruptingAt(Instant time) const
    {
        return first(
            [&](const Incident& each) { return each.disruption && widened(*each.disruption, 3s).contains(time); });
    }

    Inquiry& m_inquiry;
    std::vector<std::pair<ProcessFault, Incident*>> m_faults;
};

} // namespace

void attachEffects(Inquiry& inquiry)
{
    const auto& timeline = inquiry.timeline;
    Owners owners(inquiry);
    owners.addReturns();
    for (const auto& change : timeline.leadership.changesIn(inquiry.span))
        attach(owners.of(change), {change.at, change});
    for (const auto& change : timeline.etcd.leadership.changes) {
        if (change.span.touches(inquiry.span))
            attach(owners.of(change), {change.span.to, change});
    }
    for (const auto& finding : inquiry.findings)
        attach(owners.of(finding), {finding.span.from, finding});
    for (const auto& gap : timeline.gapsIn(inquiry.span))
        attach(owners.of(gap), {gap.span.from, gap});
}

} // namespace leaseline::analysis
