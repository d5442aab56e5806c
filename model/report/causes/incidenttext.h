#pragma once

#include "model/analysis/causes/incidents/incident.h"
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
/// For people: the gaps, which an outage has many of, are one step, and `Cause` or such as `+11 s` leads each.
std::vector<std::pair<QString, QString>> storyOf(const analysis::Incident& incident, const Timeline& timeline);

} // namespace leaseline::report
