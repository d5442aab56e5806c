#pragma once

#include "model/analysis/summary.h"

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

/// A number, or `unknown`.
QString formatCount(std::optional<double> count);
/// With `at least` if some binds may have been missed.
QString describePodsBound(const analysis::Summary& summary);

} // namespace leaseline::report
