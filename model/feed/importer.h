#pragma once

#include "model/collect/import.h"

namespace leaseline::feed {

/// An RFC 3339 time, `now`, or a time before now such as `-2h`. It is rounded to milliseconds, and a time in the
/// future gives now.
std::optional<WallTime> parsePastTime(const QString& text);

/// Writes the import as a recording: a whole one, or none. It never overwrites a file. Gives notes for the user.
Result<QStringList> importRecording(const collect::ImportRequest& request, const QString& path,
                                    const std::function<bool(double)>& goOn);

} // namespace leaseline::feed
