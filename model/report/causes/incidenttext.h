#pragma once

#include "model/analysis/causes/incidents/incident.h"
#include "model/report/causes/views.h"
#include "model/report/wording/findingtext.h"

namespace leaseline::report {

/// Its `message` is the cause in a sentence.
FindingText textOf(const analysis::Incident& incident, const Timeline& timeline);
/// What it did to pods and leaders: `No pod was bound for 19 s. 2 leaders changed.` It may be empty.
QString describeEffect(const analysis::Incident& incident);
/// What was ruled out, and what was not seen. It may be empty.
QString describeSight(const analysis::Incident& incident);

struct StepText {
    Instant at;
    /// As in JSON: `sighting`, `process`, `restart`, `leadership-change`, `etcd-leader-change`, `finding` or `gap`.
    QString kind;
    QString target;
    QString message;
};

StepText textOf(const analysis::IncidentStep& step, const Timeline& timeline);

/// A step as people read it.
struct StoryStep {
    /// `Cause`, or such as `+11 s`.
    QString lead;
    QString text;
    /// It may be empty.
    QString detail;
    Instant at;
    View view = View::Overview;
    bool isCause = false;
    bool isOfGaps = false;
    bool isFinding = false;

    QString whole() const { return detail.isEmpty() ? text : text + ", " + detail; }
};

/// The gaps, which an outage has many of, are one step.
std::vector<StoryStep> storyOf(const analysis::Incident& incident, const Timeline& timeline);

} // namespace leaseline::report
