#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A stretch in which the API servers' answers to `/readyz` did not change.
struct ApiReadiness {
    Span span;
    /// No replica could be asked by itself. The lists then have one name, which is empty, for whichever replica
    /// answered at the front door.
    bool isOfFrontDoor = false;
    QStringList ready;
    QStringList notReady;
    QStringList silent;
    QStringList unseen;
    /// Of all that are not ready.
    QStringList failedChecks;

    bool failsEtcdCheck() const { return !failedChecks.filter("etcd").isEmpty(); }
};

/// Oldest first, and cut to the range. A time in which nothing is known of any replica has no item.
std::vector<ApiReadiness> apiReadinessIn(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
