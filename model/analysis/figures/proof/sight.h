#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

/// Whether we saw enough of a range for an empty list, or a count, to mean anything.
namespace leaseline::analysis {

/// For the highest value in a range: if the source has a gap there, a higher one may have been missed.
Proof proofOfMaximum(const Timeline& timeline, Source source, Span range);
/// For what adds up over a range: a gap loses some of it, and a gap that began earlier brings some from before.
Proof proofOfTotal(const Timeline& timeline, Source source, Span range, Why loss = Why::PartlySeen);

/// For the findings with that id, or with none for all.
Proof proofOfFindings(const Timeline& timeline, Span range, const QString& id = {});

/// The sources that those findings rest on.
std::vector<Source> sourcesOfFindings(const QString& id = {});

/// The longest stretch in which a scheduler led and nothing that it did then was ever counted, if that is too long
/// to pass over. The gap that a dying leader leaves is normal, and is none.
std::optional<Duration> leaderMissedFor(const Timeline& timeline, Span range);
/// Whether no attempts were lost, but those between a leader's last scrape and its death.
bool leaderWasCountedThroughout(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
