#include "model/metrics/schedulernames.h"

#include <algorithm>

namespace leaseline::metrics::names {

namespace {

constexpr auto families = std::to_array<std::string_view>({
    attemptLatency[0], attemptLatency[1], pendingPods,      attempts,          leaderStatus,
    startTime,         cpuSeconds,        residentBytes,    preemptions[0],    preemptions[1],
    cacheSize[0],      cacheSize[1],      extensionPoints,  unschedulablePods, "kubernetes_build_info",
    podLatency[0],     podLatency[1],     algorithmLatency, preemptionLatency,
});

} // namespace

std::span<const std::string_view> recordedFamilies()
{
    return families;
}

bool isRecorded(std::string_view series)
{
    for (const std::string_view suffix : {"_bucket", "_sum", "_count"}) {
        if (series.ends_with(suffix)) {
            series.remove_suffix(suffix.size());
            break;
        }
    }
    return std::ranges::find(families, series) != families.end();
}

bool isCounter(std::string_view series)
{
    return series.ends_with("_total") || series.ends_with("_bucket") || series.ends_with("_count")
           || series == preemptions[1];
}

} // namespace leaseline::metrics::names
