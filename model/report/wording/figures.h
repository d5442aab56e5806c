#pragma once

#include "model/analysis/figures/summary.h"

/// A summary's figures as names and texts, for the terminal, reports and the window.
namespace leaseline::report {

using Rows = std::vector<std::pair<QString, QString>>;

/// `Scheduling`, and by which source if it is not the pod watch.
QString schedulingTitle(const analysis::Summary& summary);
struct SourcedFigure {
    QString name;
    QString text;
    Source source = Source::Pods;
};
std::vector<SourcedFigure> schedulingFigures(const analysis::Summary& summary);
Rows schedulingRows(const analysis::Summary& summary);
Rows nodeRows(const analysis::Summary& summary);
Rows coverageRows(const analysis::Summary& summary);
/// `2; the longest left 17 s without a leader`, or `none`, and whether some may have been missed.
QString describeChanges(const analysis::Summary& summary);
/// Rounded down, so that 100% means that nothing is missing.
QString formatCoverage(double share);

/// `none`, or why none may not be the whole truth.
QString describeNoFindings(const analysis::Summary& summary);
/// How far the samples lie that stand for the range's edges. Empty if they lie at the edges.
QString describeEdges(const analysis::Summary& summary);

/// `at least 5 s` for a lower bound, and `5 s in the part seen` for what proves nothing.
QString qualified(const QString& value, const analysis::Proof& proof);
/// With its certainty, or `unknown`.
QString formatMeasure(const analysis::Measure& measure, QString (*format)(double));
/// The same for one of a group, which may be empty.
QString formatMeasure(const analysis::Measures& group, const QString& key, QString (*format)(double));
QString formatRate(double podsASecond);

} // namespace leaseline::report
