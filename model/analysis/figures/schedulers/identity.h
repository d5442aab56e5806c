#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A scheduler beside the default one. We may know of it from its replicas, from pods that name it, from its Lease, or
/// from several of these.
struct SchedulerIdentity {
    /// Its first profile, else its workload, else its Lease's name. No two have the same.
    QString name;
    /// Its key in `Timeline::otherSchedulers`. Empty if no replica of it was found.
    QString key;
    QString workload;
    /// The `schedulerName`s of its pods. Empty while they are unknown.
    QStringList profiles;
    /// `namespace/name`. Empty if it has none, or if nothing shows which one it is.
    QString lease;
    LeaseEvidence leaseEvidence = LeaseEvidence::None;
    /// It works, and none of its replicas has a leader gauge.
    bool runsWithoutElection = false;
};

/// In the order of their names.
std::vector<SchedulerIdentity> otherSchedulersOf(const Timeline& timeline);

} // namespace leaseline::analysis
