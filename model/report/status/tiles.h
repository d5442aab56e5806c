#pragma once

#include "model/analysis/figures/summary.h"
#include "model/report/causes/views.h"
#include "model/report/status/readings.h"

namespace leaseline::report {

inline constexpr size_t tilesInARow = 6;

/// A view's tiles for the summary's range. `isPresent` says that the range follows a live run, so that they may also
/// tell how things stand now.
std::vector<Reading> tilesOf(View view, const analysis::Summary& summary, const Timeline& timeline, bool isPresent);

Level levelOf(analysis::ObjectiveVerdict::Outcome outcome);

struct Trouble {
    Level level = Level::Warning;
    QStringList what;
};

/// The views in which something is wrong within the summary's range.
std::map<View, Trouble> troubleByView(const analysis::Summary& summary, const Timeline& timeline);

} // namespace leaseline::report
