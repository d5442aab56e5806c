#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

struct LeasePairing {
    QString lease;
    LeaseEvidence evidence = LeaseEvidence::None;
};

/// Looks for the Lease of a scheduler that has none yet. That a Lease is held on the host of the scheduler's leader is
/// not enough, since every program on a node's network has the same host name.
///
/// `takeover` is set if one of its replicas has just begun to lead: that replica's route, and the time between its last
/// scrape as a standby and its first as the leader.
std::optional<LeasePairing> findLeaseOf(const OtherScheduler& scheduler, const Timeline& timeline,
                                        const std::optional<std::pair<QString, Span>>& takeover = {});

/// Whether the holder of a Lease bears the name of that route's pod, and the Lease is not the default scheduler's.
bool holdsAnotherLease(const ScrapeRoute& route, const Timeline& timeline);

} // namespace leaseline::analysis
