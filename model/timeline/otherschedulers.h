#pragma once

#include "model/timeline/components.h"
#include "model/timeline/families.h"

namespace leaseline {

/// What shows that a Lease is a scheduler's. The leader gauge can't: its label is `kube-scheduler` in every build.
enum class LeaseEvidence {
    None,
    /// The scheduler's pods name it in `--leader-elect-resource-name`.
    Flag,
    /// Its holder bears the name of one of the scheduler's pods.
    Holder,
    /// It is named after one of the scheduler's profiles, or after its workload.
    Name,
    /// It went from one replica's host to another's just when that replica began to lead, and no other Lease did.
    Takeover,
};

/// A scheduler beside the default one, whose replicas we have found.
struct OtherScheduler {
    /// Empty if its routes don't say, as those of a store don't.
    QString workload;
    /// `namespace/name`, or empty while there is no evidence.
    QString lease;
    LeaseEvidence leaseEvidence = LeaseEvidence::None;
    /// It does not have the default scheduler's labels. A replica that never was in reach is then no gap.
    bool mayBeHidden = false;
    /// When the oldest of its processes that we have scraped started. That may lie before the run.
    std::optional<Instant> firstStarted;

    /// Each route's `aliases` are the names by which that replica may hold a Lease.
    ComponentState state;
    /// Its profiles are unknown until it has tried to schedule a pod.
    Scheduling scheduling{.profiles = {}};
    /// The series of the scheduler's rows in the catalogue of metrics.
    Families families;
};

} // namespace leaseline
