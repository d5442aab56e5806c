#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findClusterRestored(const Timeline& timeline)
{
    if (!timeline.historyLost || timeline.end - timeline.historyLost->first > stillRecent)
        return {};
    const auto& [noticed, lost] = *timeline.historyLost;
    return {{.target = "api-server",
             .evidence = evidence::ClusterRestored{lost.evidence},
             .evidenceAt = noticed,
             .since = lost.since,
             .until = noticed}};
}

} // namespace leaseline::analysis
