#pragma once

#include "model/analysis/causes/bottlenecks.h"
#include "model/analysis/figures/proof/measure.h"
#include "model/report/causes/incidenttext.h"
#include "model/report/status/level.h"

namespace leaseline::report {

/// One stage of a pod's way from its creation until it runs.
struct PodStage {
    QString name;
    /// The mean.
    double seconds = 0;
    /// What no measured stage accounts for.
    bool isTheRest = false;
};

/// The stages that are known, in the order in which a pod passes them. None contains another.
std::vector<PodStage> podStagesIn(const Timeline& timeline, Span range);

/// An incident or a bottleneck, as the window, pictures and the report tell it.
struct Happening {
    /// An incident's, from 1. A bottleneck has 0.
    size_t number = 0;
    /// Of the cause, or of the bottleneck.
    QString id;
    QString target;
    Level level = Level::Warning;
    /// It ends with the timeline at the latest.
    Span span;
    /// It is an incident that has not ended.
    bool goesOn = false;
    /// A few words for a bar: `etcd`, `scheduler client limit`.
    QString label;
    FindingText text;
    /// These three are an incident's. The first two may be empty.
    QString effect;
    QString sight;
    std::vector<StoryStep> steps;
    /// For a bottleneck that holds pods up.
    std::vector<PodStage> stages;
    /// Where the evidence of its cause is.
    View view = View::Overview;
    /// How long it held up pods or clients.
    Duration harm = 0s;

    bool isIncident() const { return number > 0; }
    /// An incident comes before a bottleneck, and then the one that did more harm. Up to 2 s is none.
    bool isWorseThan(const Happening& other) const;
};

using Happenings = std::vector<Happening>;

/// Oldest first.
Happenings happeningsOf(const std::vector<analysis::Incident>& incidents,
                        const std::vector<analysis::Bottleneck>& bottlenecks, const Timeline& timeline);
/// Those of the whole run, so that an incident keeps its number whatever is shown.
Happenings happeningsOf(const Timeline& timeline);

/// The incidents, or the bottlenecks.
Happenings worstFirst(Happenings all, bool wantsIncidents);

} // namespace leaseline::report
