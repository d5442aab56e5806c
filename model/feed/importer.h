#pragma once

#include "model/collect/store/import.h"

namespace leaseline::feed {

/// From what the user typed, without the cluster that a service needs. Each end is an RFC 3339 time, `now`, or a time
/// before now such as `-2h`. It is rounded to milliseconds, and a time in the future gives now.
Result<collect::ImportRequest> importRequestFrom(const prometheus::Options& store, const QString& from,
                                                 const QString& to);

/// Writes the import as a recording: a whole one, or none. It never overwrites a file. Gives notes for the user.
Result<QStringList> importRecording(const collect::ImportRequest& request, const QString& path,
                                    const std::function<bool(double)>& goOn);

} // namespace leaseline::feed
