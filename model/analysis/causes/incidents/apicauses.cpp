#include "model/analysis/causes/incidents/inquiry.h"

namespace leaseline::analysis {
namespace {

/// A balancer may fail one probe while it moves on to another replica.
bool isLong(const FrontDoorOutage& outage)
{
    return outage.span.length() >= 3s;
}

/// The kubelet restarts an API server whose check of etcd has failed for long, and a new one gives up if it finds no
/// etcd. One that waits for etcd may also be too slow to say that it is not ready.
void blameEtcdForApiServers(Inquiry& inquiry)
{
    for (auto& incident : inquiry.incidents) {
        if (incident.cause != Cause::EtcdUnavailable || !incident.disruption)
            continue;
        std::erase_if(inquiry.faults, [&](const ProcessFault& fault) {
            const Span outage = *incident.disruption;
            const bool onlyWaited = fault.manner == ProcessFault::Manner::Hung && !fault.exit
                                    && outage.contains(fault.span.from)
                                    && inquiry.soFar(fault.span).to - 10s < outage.to;
            const bool isEffect = fault.source == Source::ApiServer
                                  && (onlyWaited || Span{outage.from + 1min, outage.to}.contains(fault.span.from));
            if (isEffect)
                incident.steps.push_back({fault.span.from, fault});
            return isEffect;
        });
    }
}

/// Rejections at one priority level are fairness at work. It is an incident once the probes or the Leases suffer too.
void addOverloads(Inquiry& inquiry)
{
    for (const auto& finding : inquiry.findings) {
        if (!std::holds_alternative<evidence::ApiThrottling>(finding.evidence))
            continue;
        // The rejections are counted up to one scrape late.
        const Span span{finding.span.from - inquiry.timeline.scrapeInterval(Source::ApiServer),
                        inquiry.soFar(finding.span).to};
        const auto isOtherCause = [&](const ProcessFault& fault) {
            return fault.source == Source::ApiServer && fault.exit && widened(fault.span, 15s).touches(span);
        };
        const auto explainsIt = [&](const Incident& each) {
            return each.disruption && widened(*each.disruption, 15s).touches(span);
        };
        if (std::ranges::any_of(inquiry.faults, isOtherCause) || std::ranges::any_of(inquiry.incidents, explainsIt))
            continue;
        auto harm = inquiry.leaseStallIn(span);
        for (const auto& outage : inquiry.outages) {
            if (outage.blame == FrontDoorOutage::Blame::Cluster && isLong(outage) && outage.span.touches(span))
                harm = joined(harm.value_or(outage.span), outage.span);
        }
        if (!harm)
            continue;
        Incident incident{.cause = Cause::ApiServerOverloaded,
                          .target = nameOf(Source::ApiServer),
                          .span = joined(*harm, finding.span)};
        incident.origins.push_back({finding.span.from, finding});
        inquiry.takeFaults(incident, [&](const ProcessFault& fault) {
            return fault.source == Source::ApiServer && span.contains(fault.span.from);
        });
        inquiry.disrupt(incident, joined(span, *harm));
        inquiry.incidents.push_back(std::move(incident));
    }
}

void addReplicaIncident(Inquiry& inquiry, const ProcessFault& replica)
{
    const bool isOrderly = replica.manner == ProcessFault::Manner::Stopped;
    Incident incident{.cause = isOrderly ? Cause::ProcessStopped : Cause::ApiServerDown,
                      .target = replica.host.isEmpty() ? nameOf(Source::ApiServer) : replica.host,
                      .span = replica.span};
    inquiry.takeFaults(incident, [&](const ProcessFault& each) {
        return each.source == Source::ApiServer && each.replica == replica.replica && each.span == replica.span;
    });
    // The clients of a replica that hangs wait for it, and so do our tunnels. One that ends only breaks their
    // connections.
    inquiry.disrupt(incident, replica.manner == ProcessFault::Manner::Hung
                                  ? Span{replica.span.from - 2s, replica.span.to}
                                  : Span{replica.span.from - 1s, replica.span.from + 4s});
    inquiry.incidents.push_back(std::move(incident));
}

void explainFrontDoor(Inquiry& inquiry, const FrontDoorOutage& outage)
{
    const auto& timeline = inquiry.timeline;
    const auto isInvolved = [&](const ProcessFault& fault) {
        return fault.source == Source::ApiServer
               && (widened(outage.span, 6s).contains(fault.span.from)
                   || (fault.manner == ProcessFault::Manner::Hung && fault.span.touches(outage.span)));
    };
    const auto replicas =
        std::ranges::count_if(timeline.component(Source::ApiServer).routes,
                              [](const ScrapeRoute& route) { return route.kind != RouteKind::FrontDoor; });
    const auto involved = std::ranges::count_if(inquiry.faults, isInvolved);
    // The others went on, so the replica's own incident takes it.
    if (involved == 1 && replicas > 1
        && std::ranges::find_if(inquiry.faults, isInvolved)->manner != ProcessFault::Manner::Stopped)
        return;
    const auto& health = timeline.healthOf(Source::ApiServer);
    const auto* gap = health.gapAt(outage.span.from + 1ms);
    const bool isRefusal =
        gap != nullptr && gap->status < 500 && gap->cause != GapCause::Unreachable && gap->cause != GapCause::Timeout;
    const bool wasEverUp = !health.good().empty() && health.good().front().from < outage.span.from;
    if (involved == 0 && outage.blame == FrontDoorOutage::Blame::Unknown && (isRefusal || !wasEverUp))
        return;

    // If a replica answered its own probe as ready meanwhile, it is the balancer or our way to it.
    const auto wasReady = [&](const auto& line) {
        return line.second.peakIn({outage.span.from + 1s, outage.span.to - 2s}).has_value();
    };
    const bool isApis = involved > 0
                        || (outage.blame == FrontDoorOutage::Blame::Cluster
                            && std::ranges::none_of(timeline.family(metric::apiReplicaProbe).series, wasReady));
    Incident incident{.cause = isApis ? Cause::ApiServerDown : Cause::Unknown,
                      .target = nameOf(Source::ApiServer),
                      .span = outage.span};
    inquiry.takeFaults(incident, isInvolved);
    if (const auto faults = incident.faults(); faults.size() == 1 && !faults.front().host.isEmpty())
        incident.target = faults.front().host;
    incident.addOrigin({outage.span.from, Sighting{Sighting::Kind::ApiOutOfReach, outage.span}});
    inquiry.disrupt(incident, outage.span);
    inquiry.incidents.push_back(std::move(incident));
}

} // namespace

void findApiServerCauses(Inquiry& inquiry)
{
    blameEtcdForApiServers(inquiry);
    addOverloads(inquiry);
    for (const auto& outage : std::vector(inquiry.outages)) {
        if (isLong(outage) && std::ranges::count(inquiry.outages, outage.span, &FrontDoorOutage::span) > 0)
            explainFrontDoor(inquiry, outage);
    }
    while (true) {
        const auto replica = std::ranges::find(inquiry.faults, Source::ApiServer, &ProcessFault::source);
        if (replica == inquiry.faults.end())
            break;
        addReplicaIncident(inquiry, ProcessFault(*replica));
    }
}

} // namespace leaseline::analysis
