#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

/// Whether we saw enough of a range for an empty list, or a count, to mean anything.
namespace leaseline::analysis {

/// For the highest value in a range: if the source has a gap there, a higher one may have been missed.
Proof proofOfMaximum(const Timeline& timeline, Source source, Span range);
/// For what adds up over a range: a gap loses some of it, and a gap that began earlier brings some from before.
Proof proofOfTotal(const Timeline& timeline, Source source, Span range, Why loss = Why::PartlySeen);

/// Whether the list of findings with that id is complete. An empty id stands for all of them.
Proof proofOfFindings(const Timeline& timeline, Span range, const QString& id = {});

/// Whether the pod watch, or the metrics of a component, had no gap long enough to hide a finding.
Proof proofOfSight(const Timeline& timeline, Source source, Span range);
/// The sources that those findings rest on.
std::vector<Source> sourcesOfFindings(const QString& id = {});

/// The longest stretch in which a scheduler led and its attempts were never counted, if that is long enough to matter.
/// The short gap between a leader's last scrape and its death is normal, and does not count.
std::optional<Duration> leaderMissedFor(const Timeline& timeline, Span range);
/// Whether every attempt was counted, apart from those between a leader's last scrape and its death.
bool leaderWasCountedThroughout(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
