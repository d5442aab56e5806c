#pragma once

#include "model/analysis/causes/incidents/incident.h"
#include "model/analysis/figures/proof/measure.h"

namespace leaseline::analysis {

/// Those that touch the range, each whole, oldest first. In a live run an incident shows a few seconds after its start,
/// once its witnesses have had time to answer.
std::vector<Incident> incidentsIn(const Timeline& timeline, Span range);

/// Whether the list of those with that cause is complete. An empty id stands for all causes.
Proof proofOfIncidents(const Timeline& timeline, Span range, const QString& causeId = {});

} // namespace leaseline::analysis
