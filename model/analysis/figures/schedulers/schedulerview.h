#pragma once

#include "model/analysis/figures/schedulers/identity.h"

namespace leaseline::analysis {

/// The run as it would look if that scheduler were the default and only one: with its replicas, its Lease and its pods.
/// So every function that computes a figure of the default scheduler serves the others too. The changes of leader keep
/// their places in the list.
///
/// It goes through all intervals of the pod watch, so don't call it on the GUI thread.
Timeline viewOf(const SchedulerIdentity& scheduler, const Timeline& timeline);

/// Whether the most pods that it had without a node at one moment is known. It is not if two of its profiles had pods
/// in the same interval, nor in format 1.
bool knowsPendingPeak(const Timeline& view);

/// The host that led it at that time. Empty if nobody did, and nothing if that is unknown.
std::optional<QString> leaderIn(const Timeline& view, Instant time);

} // namespace leaseline::analysis
