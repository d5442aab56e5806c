#pragma once

#include "model/phaselog/logreader.h"
#include "model/timeline/timeline.h"

#include <QTimeZone>

namespace leaseline::phaselog {

/// What a log's phases come to in one recording.
struct Placement {
    /// The marks to store: new ones, and known ones whose end has only now been logged.
    Marks changed;
    qsizetype added = 0;
    /// The recording has these already.
    qsizetype known = 0;
    /// These lie wholly before or after it.
    qsizetype outside = 0;
    /// The log has times that name no zone.
    bool neededZone = false;
};

/// `zone` is for the times that name none, and is invalid for UTC. A time without a year gets the one that puts it
/// nearest to the recording. It is an error if no phase overlaps the recording.
Result<Placement> placePhases(const std::vector<LoggedPhase>& phases, const Timeline& timeline, const QTimeZone& zone);

} // namespace leaseline::phaselog
