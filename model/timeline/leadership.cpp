#include "model/timeline/leadership.h"

namespace leaseline {

const Term* LeaseTrack::termAt(Instant time) const
{
    const auto term = std::ranges::upper_bound(terms, time, {}, [](const Term& each) { return each.span.to; });
    return term != terms.end() && term->span.from <= time ? &*term : nullptr;
}

QString nameOf(LeadershipChange::Kind kind)
{
    using Kind = LeadershipChange::Kind;
    return kind == Kind::Released ? "released" : kind == Kind::Expired ? "expired" : "unobserved";
}

const LeaseTrack* Leadership::leaseOf(const catalog::Component& component) const
{
    for (const auto& name : component.leases) {
        if (const auto found = leases.find(name); found != leases.end())
            return found->second.state != LeaseTrack::State::Abandoned ? &found->second : nullptr;
    }
    return nullptr;
}

Stretch<LeadershipChange> Leadership::changesIn(Span range) const
{
    return {std::ranges::lower_bound(changes, range.from, {}, &LeadershipChange::at),
            std::ranges::upper_bound(changes, range.to, {}, &LeadershipChange::at)};
}

} // namespace leaseline
