#pragma once

#include <array>
#include <span>
#include <string_view>

/// kube-scheduler's metric names. Where a figure has several, the newest comes first, and the first one that a
/// scrape holds is used: a release's number says less than what it serves.
namespace leaseline::metrics::names {

inline constexpr std::array<std::string_view, 2> attemptLatency{
    "scheduler_scheduling_attempt_duration_seconds", // from 1.23
    "scheduler_e2e_scheduling_duration_seconds",     // through 1.23; per attempt, despite its name
};
inline constexpr std::array<std::string_view, 2> podLatency{
    "scheduler_pod_scheduling_sli_duration_seconds", // from 1.29
    "scheduler_pod_scheduling_duration_seconds",
};
inline constexpr std::string_view algorithmLatency = "scheduler_scheduling_algorithm_duration_seconds";
inline constexpr std::string_view preemptionLatency = "scheduler_scheduling_algorithm_preemption_evaluation_seconds";
inline constexpr std::string_view pendingPods = "scheduler_pending_pods";
inline constexpr std::string_view attempts = "scheduler_schedule_attempts_total";
inline constexpr std::array<std::string_view, 2> preemptions{
    "scheduler_preemption_attempts_total", // from 1.19
    "scheduler_total_preemption_attempts",
};
inline constexpr std::array<std::string_view, 2> cacheSize{
    "scheduler_cache_size", // from 1.33
    "scheduler_scheduler_cache_size",
};
inline constexpr std::string_view extensionPoints = "scheduler_framework_extension_point_duration_seconds";
inline constexpr std::string_view unschedulablePods = "scheduler_unschedulable_pods";
inline constexpr std::string_view residentBytes = "process_resident_memory_bytes";
inline constexpr std::string_view leaderStatus = "leader_election_master_status";
inline constexpr std::string_view startTime = "process_start_time_seconds";
inline constexpr std::string_view cpuSeconds = "process_cpu_seconds_total";

/// Whether a recording keeps this series. It keeps more than today's analysis reads, so that a better analysis
/// can improve old recordings.
bool isRecorded(std::string_view series);
std::span<const std::string_view> recordedFamilies();

/// Whether this series never falls in the life of a process.
bool isCounter(std::string_view series);

} // namespace leaseline::metrics::names
