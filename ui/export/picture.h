#pragma once

#include "ui/compare/comparisoncharts.h"
#include "ui/export/page.h"

namespace leaseline::ui {

/// The lanes, over a list of the numbered changes of leader and a key.
Page runPage(std::shared_ptr<const Timeline> timeline, Span range, std::shared_ptr<const report::Happenings> happenings,
             const Arrangement& lanes, const Theme& theme);
/// The same for a report, whose text has the title and tells the changes.
Page reportChart(std::shared_ptr<const Timeline> timeline, Span range,
                 std::shared_ptr<const report::Happenings> happenings, const Arrangement& lanes, const Theme& theme);

/// With `figures`, it has a title and their table. Without, it is for a report.
Page comparisonPage(const AlignedRuns& runs, ChartLayout layout, Span range, const Theme& theme,
                    const report::Comparison* figures, const std::vector<report::Requirement>& requirements = {});

} // namespace leaseline::ui
