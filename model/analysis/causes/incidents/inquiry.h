#pragma once

#include "model/analysis/causes/incidents/incident.h"
#include "model/analysis/figures/apiserver/outages.h"

namespace leaseline::analysis {

/// By then a tunnel has timed out, and been opened anew through another API server.
constexpr Duration longestDetour = 15s;

/// Nothing shows the fault but that we got no answer.
inline bool isMereSilence(const ProcessFault& fault)
{
    return fault.manner == ProcessFault::Manner::Hung && !fault.exit && fault.lease.isEmpty();
}

/// The evidence around a range, and the incidents that have been found in it so far. The layers are looked at from the
/// lowest up. Each takes the evidence that it explains out of these lists, and so leaves the rest to the next.
struct Inquiry {
    const Timeline& timeline;
    Span span;
    std::vector<ProcessFault> faults;
    std::vector<FrontDoorOutage> outages;
    std::vector<Finding> findings;
    std::vector<Incident> incidents;

    /// With an open end moved to the timeline's.
    Span soFar(Span each) const { return {each.from, std::min(each.to, timeline.end)}; }

    /// It lasted no longer than a bad tunnel would explain.
    bool isBriefSilence(const ProcessFault& fault) const
    {
        return isMereSilence(fault) && soFar(fault.span).length() <= longestDetour;
    }

    /// Moves the faults that pass into the incident, as a part of its cause.
    template <typename Passes>
    void takeFaults(Incident& incident, Passes passes)
    {
        std::erase_if(faults, [&](const ProcessFault& fault) {
            if (!passes(fault))
                return false;
            incident.addOrigin({fault.span.from, fault});
            return true;
        });
    }

    /// Widens the incident's disruption by that span, and by the front door's outages that touch it.
    void disrupt(Incident& incident, Span during);
    /// The first stretch in that span in which the scheduler's or the controller-manager's Lease was not renewed.
    std::optional<Span> leaseStallIn(Span during) const;
};

inline Span widened(Span span, Duration by)
{
    return {span.from - by, span.isOpen() ? stillOpen : span.to + by};
}

inline Span joined(Span one, Span other)
{
    return {std::min(one.from, other.from), std::max(one.to, other.to)};
}

// In this order.
void findOurOwnOutages(Inquiry& inquiry);
void findLostHosts(Inquiry& inquiry);
void findEtcdCauses(Inquiry& inquiry);
void findApiServerCauses(Inquiry& inquiry);
void findHiddenHosts(Inquiry& inquiry);
void findHolderCauses(Inquiry& inquiry);

/// Gives each restart, change of leader, finding and gap to the one incident that explains it, if any does.
void attachEffects(Inquiry& inquiry);

} // namespace leaseline::analysis
