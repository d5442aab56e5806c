#include "model/timeline/leadership.h"

namespace leaseline::analysis {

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

} // namespace leaseline::analysis
