#pragma once

#include <array>

namespace leaseline::catalog {

/// One of Kubernetes' scalability objectives.
struct Objective {
    /// Scripts rely on it.
    const char* id = "";
    const char* title = "";
    /// Kubernetes' own, in seconds.
    double usualLimit = 0;
};

inline constexpr Objective podStartupObjective{"pod-startup", "Pod start-up, p99", 5};
inline constexpr Objective singleObjectObjective{"api-single-object", "API calls on one object, p99", 1};
inline constexpr Objective listObjective{"api-lists", "API lists, p99", 30};

inline constexpr std::array allObjectives{&podStartupObjective, &singleObjectObjective, &listObjective};

} // namespace leaseline::catalog
