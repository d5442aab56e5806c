#include "model/timeline/nodes.h"

namespace leaseline {

std::optional<Instant> Nodes::readySince(const QString& node) const
{
    std::optional<Instant> since;
    const auto found = history.find(node);
    if (found == history.end())
        return since;
    for (const auto& state : found->second)
        since = state.info && state.info->ready ? std::optional(since.value_or(state.from)) : std::nullopt;
    return since;
}

bool Nodes::hasReportedSince(const QString& node, Instant since) const
{
    // An answer that was requested before the node was Ready does not list it as missing, so it proves nothing.
    return std::any_of(
        std::ranges::upper_bound(usage, since + 1s, {}, &UsageRecord::time), usage.end(),
        [&](const UsageRecord& each) { return each.missing && !std::ranges::binary_search(*each.missing, node); });
}

} // namespace leaseline
