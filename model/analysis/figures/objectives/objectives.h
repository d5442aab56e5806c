#pragma once

#include "model/analysis/figures/apiserver/apicalls.h"

namespace leaseline::analysis {

/// What a range says of one objective.
struct ObjectiveVerdict {
    enum class Outcome { Met, Missed, Unknown };

    const catalog::Objective* objective = &catalog::podStartupObjective;
    double limit = 0;
    Outcome outcome = Outcome::Unknown;
    Measure value;
    /// For start-ups that meet it: the p99 if each unknown time was as long as it can have been.
    std::optional<double> atMost;
    Reason whyUnknown;
    /// What it rests on: so many pods, or so many calls of the slowest kind.
    double count = 0;
    /// Pods that had not started at the end, and pods that failed without having run.
    double notStarted = 0;
    double failed = 0;
    std::optional<ApiCall> slowest;
    /// How many kinds of call it is the slowest of.
    qsizetype kinds = 0;
    /// The bucket that holds the p99 of those calls.
    std::optional<metrics::Histogram::Bucket> bucket;
};

/// As in JSON: `met`, `missed` or `unknown`.
QString nameOf(ObjectiveVerdict::Outcome outcome);

/// In the order of `catalog::allObjectives`. `calls` must be those of the same range.
std::vector<ObjectiveVerdict> objectivesOf(const Timeline& timeline, Span range,
                                           const std::optional<ApiCallsSummary>& calls);

/// `singleObjectP99` and `listP99`, which are the values of the two objectives on calls.
Measures slowestCallsOf(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
