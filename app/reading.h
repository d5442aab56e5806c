#pragma once

#include "app/command.h"
#include "model/report/comparison/comparison.h"
#include "model/timeline/timeline.h"

/// What the commands that read a recording share.
namespace leaseline::app {

struct RunRead {
    std::shared_ptr<const Timeline> timeline;
    /// Clamped to the recording.
    Span range;
};

/// The range, `--limit` and `--time-zone`.
QList<QCommandLineOption> readingOptions();
/// Invalid for UTC.
Result<QTimeZone> zoneFrom(const QCommandLineParser& arguments);
/// On failure it prints the reason, and the error is the exit status. `prefix` goes before a fault of the range.
Result<RunRead, int> readRun(const QCommandLineParser& arguments, const QString& path, const QString& prefix = {});
/// The same for several, each with its name.
Result<std::vector<report::Comparison::Run>, int> readRuns(const QCommandLineParser& arguments,
                                                           const QStringList& paths);

/// An RFC 3339 time, an offset from the start, or a mark's text. The option must be set.
Result<Instant> timeFrom(const QCommandLineParser& arguments, const QString& option, const Timeline& timeline,
                         Instant notBefore = {});

} // namespace leaseline::app
