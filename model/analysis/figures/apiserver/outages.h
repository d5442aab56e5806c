#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A stretch in which `/readyz` at the kubeconfig's address did not say ok.
struct FrontDoorOutage {
    enum class Blame {
        Cluster,
        /// The cluster went on renewing its Leases, and only we could not reach it.
        OurLink,
        /// Nothing shows which of the two it was, or we were refused.
        Unknown,
    };

    Span span;
    Blame blame = Blame::Unknown;
};

/// Those that touch the range, each whole, oldest first. One that has not ended runs to the timeline's end.
std::vector<FrontDoorOutage> frontDoorOutagesIn(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
