#include "model/analysis/causes/incidents/inquiry.h"

namespace leaseline::analysis {
namespace {

bool mayBeForWantOfTheApi(const ProcessFault& fault)
{
    using enum ProcessFault::Manner;
    const auto code = fault.exit ? fault.exit->code.value_or(0) : 0;
    const bool exitedWithError = code == 1 || code == 255;
    return fault.manner == LostLease || fault.manner == Unseen
           || (fault.manner == Crashed && (exitedWithError || !fault.exit)) || (fault.manner == Ended && !fault.exit);
}

/// Nearness in time proves nothing. The holder must have ended as one does that can't renew, while the lower layer was
/// in its way. One that was killed, stopped or frozen meanwhile is an incident of its own.
bool isEffectOf(const Incident& lower, const ProcessFault& fault)
{
    // Its last renewal came before the outage, and it may exit a renew deadline after that began.
    // A renewal that the outage held up may also be written as that ends, when its holder has given up already.
    const Duration lateness = fault.lease.isEmpty() ? 10s : fault.exit ? 5s : 0s;
    const auto began = [&](Span outage) {
        return Span{outage.from - 5s, outage.to + lateness}.contains(fault.span.from);
    };
    if (!lower.disruption || !mayBeForWantOfTheApi(fault))
        return false;
    // A holder on kubeadm uses the API server of its own host, for as long as that is down.
    const auto faults = lower.faults();
    const bool lostItsOwnServer = std::ranges::any_of(faults, [&](const ProcessFault& each) {
        return each.source == Source::ApiServer && each.host == fault.host
               && began({each.span.from, std::min(each.span.to, each.span.from + 1min)});
    });
    const bool isProved = fault.manner == ProcessFault::Manner::LostLease || fault.exit;
    return lostItsOwnServer || (began(*lower.disruption) && (isProved || lower.disruption->length() > 6s));
}

/// Two holders that stop renewing together have a cause in common, though we did not see it.
bool stalledWith(const Incident& incident, const ProcessFault& fault)
{
    const auto isStall = [](const ProcessFault& each) {
        return each.manner == ProcessFault::Manner::LostLease || each.manner == ProcessFault::Manner::Unseen;
    };
    return incident.cause == Cause::Unknown && isStall(fault)
           && std::ranges::any_of(incident.faults(), [&](const ProcessFault& other) {
                  return isStall(other) && other.lease != fault.lease
                         && std::chrono::abs(other.span.from - fault.span.from) < 4s;
              });
}

/// Standbys have no Lease to show that they hang. If two of one host fall silent together, it may be our way to them.
bool fellSilentWith(const Incident& incident, const ProcessFault& fault)
{
    const auto isOnlySilent = [](const ProcessFault& each) {
        return each.manner == ProcessFault::Manner::Hung && each.lease.isEmpty();
    };
    const auto others = incident.faults();
    return isOnlySilent(fault) && incident.target == fault.host && !others.empty()
           && std::ranges::all_of(others, [&](const ProcessFault& other) {
                  return isOnlySilent(other) && other.source != Source::Etcd && other.source != Source::ApiServer
                         && std::chrono::abs(other.span.from - fault.span.from) < 6s;
              });
}

/// Whether our tunnels to another host were timing out all that while.
bool wereTunnelsSlow(const Inquiry& inquiry, const ProcessFault& fault)
{
    const Span silence = inquiry.soFar(fault.span);
    return std::ranges::any_of(inquiry.timeline.health, [&](const auto& each) {
        const auto* gap = each.second.gapAt(silence.from + 1s);
        return each.first.scrapedComponent() != nullptr && each.first.name != fault.host && gap != nullptr
               && gap->upstream && gap->cause == GapCause::Timeout && gap->span.to > silence.to - 2s;
    });
}

Cause causeOf(ProcessFault::Manner manner)
{
    switch (manner) {
    case ProcessFault::Manner::Crashed: return Cause::ProcessExited;
    case ProcessFault::Manner::Stopped: return Cause::ProcessStopped;
    case ProcessFault::Manner::Hung: return Cause::ProcessHung;
    default: return Cause::Unknown;
    }
}

/// Replicas of one component that stop in good order, each after the last one is back, are one rollout.
void joinRollouts(std::vector<Incident>& incidents)
{
    std::ranges::stable_sort(incidents, {}, [](const Incident& each) { return each.span.from; });
    std::vector<Incident> kept;
    for (auto& incident : incidents) {
        const auto continues = [&](const Incident& earlier) {
            if (earlier.cause != Cause::ProcessStopped || incident.cause != Cause::ProcessStopped
                || earlier.span.isOpen() || incident.span.from > earlier.span.to + 1min)
                return false;
            const auto next = incident.faults().front();
            // A replica that is back answers our scrape only some seconds later.
            if (next.span.from < std::max(earlier.faults().back().span.from + 3s, earlier.span.to - 10s))
                return false;
            return std::ranges::all_of(earlier.faults(), [&](const ProcessFault& each) {
                return each.source == next.source && each.replica != next.replica;
            });
        };
        const auto rollout = std::find_if(kept.rbegin(), kept.rend(), continues);
        if (rollout == kept.rend()) {
            kept.push_back(std::move(incident));
            continue;
        }
        rollout->target = nameOf(incident.faults().front().source);
        rollout->span = joined(rollout->span, incident.span);
        rollout->origins.insert(rollout->origins.end(), incident.origins.begin(), incident.origins.end());
        rollout->steps.insert(rollout->steps.end(), incident.steps.begin(), incident.steps.end());
    }
    incidents = std::move(kept);
}

} // namespace

void findHolderCauses(Inquiry& inquiry)
{
    for (const auto& fault : std::exchange(inquiry.faults, {})) {
        if (inquiry.isBriefSilence(fault) && wereTunnelsSlow(inquiry, fault))
            continue;
        auto& incidents = inquiry.incidents;
        if (const auto lower =
                std::ranges::find_if(incidents, [&](const Incident& each) { return isEffectOf(each, fault); });
            lower != incidents.end()) {
            lower->steps.push_back({fault.span.from, fault});
            continue;
        }
        auto twin = std::ranges::find_if(incidents, [&](const Incident& each) { return stalledWith(each, fault); });
        if (twin != incidents.end())
            twin->target = "control-plane";
        else if (twin =
                     std::ranges::find_if(incidents, [&](const Incident& each) { return fellSilentWith(each, fault); });
                 twin != incidents.end())
            twin->cause = Cause::Unknown;
        else
            twin = incidents.insert(twin, {.cause = causeOf(fault.manner), .target = fault.host, .span = fault.span});
        twin->addOrigin({fault.span.from, fault});
    }
    joinRollouts(inquiry.incidents);

    for (const auto& finding : inquiry.findings) {
        const auto explainsIt = [&](const Incident& each) {
            return each.disruption && widened(*each.disruption, 5s).touches(finding.span);
        };
        if (std::holds_alternative<evidence::SchedulingStalled>(finding.evidence)
            && std::ranges::none_of(inquiry.incidents, explainsIt))
            inquiry.incidents.push_back(
                {.target = finding.target, .span = finding.span, .origins = {{finding.span.from, finding}}});
    }
}

} // namespace leaseline::analysis
