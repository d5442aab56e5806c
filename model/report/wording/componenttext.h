#pragma once

#include "model/analysis/figures/summary.h"

namespace leaseline::report {

/// Lines of cells under a header, for the terminal and for reports.
struct TextTable {
    QString title;
    QStringList header;
    std::vector<QStringList> rows;
    /// What the rows leave out, or could not see. It may be empty.
    QString note;
};

/// etcd's changes of leader, the replicas of every component and the API calls. A table that would have no rows is left
/// out.
std::vector<TextTable> componentTablesOf(const analysis::Summary& summary, const Timeline& timeline);

/// `2 of 3 API servers`, or `3 API servers` if there are no others that we know of.
QString describeSight(const analysis::ApiServerSight& sight);
/// `scheduler on cp-1`.
QString titleOfReplica(Source source, const QString& replica);
QString headlineOfRestart(Source source, const QString& replica);
/// `OOMKilled, exit code 137`.
QString describeExit(const std::optional<Exit>& exit);
/// Why the run has no metrics of that component at all. Empty if it has some, has a gap for them, or still waits.
QString whyUnseen(const Timeline& timeline, Source source);

} // namespace leaseline::report
