#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A Lease that has no holder, or an overdue one, at the end of a range. It is in no list of changes yet.
struct OpenOutage {
    QString lease;
    /// So far.
    Duration length = 0s;
};

/// What a range's list of changes of leader leaves out.
struct ElectionSight {
    /// Whether the list has every change.
    Proof proof;
    std::vector<OpenOutage> outages;
};

/// For one Lease, or with no name for all that matter: the control plane's, and those that were in use.
ElectionSight electionSightOf(const Timeline& timeline, Span range, const QString& lease = {});

} // namespace leaseline::analysis
