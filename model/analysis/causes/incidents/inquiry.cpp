#include "model/analysis/causes/incidents/inquiry.h"

namespace leaseline::analysis {

void Inquiry::disrupt(Incident& incident, Span during)
{
    std::erase_if(outages, [&](const FrontDoorOutage& outage) {
        if (outage.blame == FrontDoorOutage::Blame::OurLink || !outage.span.touches(widened(during, 2s)))
            return false;
        during = joined(during, outage.span);
        return true;
    });
    incident.disruption = joined(incident.disruption.value_or(soFar(during)), soFar(during));
}

std::optional<Span> Inquiry::leaseStallIn(Span during) const
{
    std::optional<Span> first;
    const auto note = [&](Span stall) {
        if (during.contains(stall.from))
            first = joined(first.value_or(stall), stall);
    };
    for (const auto& finding : findings) {
        if (std::holds_alternative<evidence::LeaseAtRisk>(finding.evidence))
            note(finding.span);
    }
    for (const auto& fault : faults) {
        if (fault.manner == ProcessFault::Manner::LostLease || fault.manner == ProcessFault::Manner::Unseen)
            note({fault.span.from, std::min(fault.span.to, fault.span.from + 30s)});
    }
    return first;
}

} // namespace leaseline::analysis
