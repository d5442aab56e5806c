#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A Lease that has no holder, or an overdue one, at the end of a range. It is in no list of changes yet.
struct OpenOutage {
    QString lease;
    /// Up to the range's end.
    Duration length = 0s;
};

/// What a range's list of changes of leader may be missing.
struct ElectionSight {
    /// Whether the list has every change.
    Proof proof;
    std::vector<OpenOutage> outages;
};

/// For the Lease with that name. With an empty name, for the control plane's Leases and for every other that was
/// renewed during the run.
ElectionSight electionSightOf(const Timeline& timeline, Span range, const QString& lease = {});

} // namespace leaseline::analysis
