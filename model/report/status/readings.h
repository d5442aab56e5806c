#pragma once

#include "model/report/status/level.h"
#include "model/timeline/timeline.h"

namespace leaseline::report {

/// What one status tile says.
struct Reading {
    QString title;
    QString value;
    QString note;
    Level level = Level::Neutral;
    /// The verdict in a word, in the level's colour. A tile that has nothing to be judged by has none.
    QString badge;

    bool operator==(const Reading&) const = default;
};

/// The state at the timeline's end. There are always the same tiles, in the same order.
std::vector<Reading> readingsOf(const Timeline& timeline);

} // namespace leaseline::report
