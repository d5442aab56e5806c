#pragma once

#include "model/analysis/figures/summary.h"

namespace leaseline::report {

/// One or several figures that are read together: `Pending pods`, `peak 484, at the end 7`.
struct FigureLine {
    QString title;
    QString text;
    /// The source that they rest on, if they are figures.
    std::optional<Source> source;
};

struct FigureSection {
    QString title;
    std::vector<FigureLine> lines;
    /// It describes the range's end, and not the whole range.
    bool isOfTheEnd = false;
};

/// Every row of the catalogue of figures in words, for the terminal, reports and the window.
std::vector<FigureSection> sectionsOf(const analysis::Summary& summary);
std::vector<FigureLine> coverageLines(const analysis::Summary& summary);

/// `2; the longest left 17 s without a leader`, or `none`, and whether some may have been missed.
QString describeChanges(const analysis::Summary& summary);
/// The same without the count.
QString describeOutages(const analysis::Summary& summary);
/// `none`, or why none may not be the whole truth.
QString describeNone(const analysis::Proof& proofOfList);

/// As a number of percent, rounded down so that 100 means that nothing is missing.
QString formatPercent(double share);
QString formatCoverage(double share);
QString formatValue(double value, analysis::FigureUnit unit);
/// `at least 5 s` for a lower bound, and `5 s in the part seen` for what proves nothing.
QString qualified(const QString& value, const analysis::Proof& proof);
/// With its certainty, or `unknown`.
QString formatMeasure(const analysis::Measure& measure, analysis::FigureUnit unit);
/// The same for the figure with that path.
QString formatFigure(const analysis::Summary& summary, const QString& path);

} // namespace leaseline::report
