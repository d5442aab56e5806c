#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A stretch in which one replica did not do its work, by whichever witnesses showed it: its port, its pod's status, a
/// new process, or its Lease.
struct ProcessFault {
    enum class Manner {
        /// It ended, and nothing shows how.
        Ended,
        Crashed,
        /// In good order.
        Stopped,
        /// Alive and silent.
        Hung,
        /// It could not renew its Lease, and gave up.
        LostLease,
        /// Only its Lease shows it, which was no longer renewed.
        Unseen,
        /// Only the other etcd members show it, which lost their connections to it.
        CutOff,
    };

    Source source = Source::Scheduler;
    QString host;
    /// Open while it has not come back.
    Span span;
    Manner manner = Manner::Ended;
    std::optional<Exit> exit;
    /// The Lease that it held, if any.
    QString lease;
    /// The name of its target, or of the host where it has none.
    QString replica;

    /// Its clients got no refusal, and so kept waiting for it.
    bool lingers() const { return manner == Manner::Hung || manner == Manner::CutOff; }
};

/// Those that touch the span, in the order of their starts.
std::vector<ProcessFault> processFaultsIn(const Timeline& timeline, Span span);

/// The items of a list that touch the span. They must be in time order, and must not overlap each other.
template <typename Item>
Stretch<Item> touching(const History<Item>& items, Span span)
{
    const auto first = std::ranges::lower_bound(items, span.from, {}, [](const Item& each) { return each.span.to; });
    return {first, std::upper_bound(first, items.end(), span.to,
                                    [](Instant time, const Item& each) { return time < each.span.from; })};
}

} // namespace leaseline::analysis
