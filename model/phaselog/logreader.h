#pragma once

#include "model/base/result.h"
#include "model/base/times.h"

#include <QDate>

#include <QIODevice>
#include <vector>

namespace leaseline::phaselog {

/// A time as a load tool wrote it.
struct LogTime {
    /// Its year is 2000 if the log has none.
    QDate date;
    Duration timeOfDay = 0s;
    bool hasYear = true;
    /// Its offset from UTC, if the log says.
    std::optional<Duration> offset;

    bool operator==(const LogTime&) const = default;
};

struct LoggedPhase {
    QString name;
    LogTime from;
    /// None if the log does not say when it ended.
    std::optional<LogTime> to;
};

inline constexpr qsizetype mostPhases = 1000;

/// Finds the steps in clusterloader2's log, or the jobs in kube-burner's log or `jobSummary.json`. Nothing else of the
/// file reaches the result or an error, because such a log can hold a kubeconfig.
Result<std::vector<LoggedPhase>> readPhases(const QString& path);
Result<std::vector<LoggedPhase>> readPhases(QIODevice& log);

} // namespace leaseline::phaselog
