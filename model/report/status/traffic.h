#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::report {

/// What a run will put on our link, in bytes a second, judged by its first answers.
struct Traffic {
    double withoutLoad = 0;
    /// For each pod that is created in a second: as a rule, and once the pod watch sheds. Both are 0 without that
    /// watch.
    double perPod = 0;
    double perPodIfShed = 0;
    /// What a Prometheus sends is not in it.
    bool lacksStore = false;
};

/// The timeline must be a live run's.
Traffic trafficOf(const Timeline& timeline);
QString describe(const Traffic& traffic);

} // namespace leaseline::report
