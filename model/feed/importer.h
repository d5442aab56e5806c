#pragma once

#include "model/collect/store/import.h"

namespace leaseline::feed {

/// Parses what the user typed. If the store is a Kubernetes service, the caller must still fill in the cluster. Each
/// end is an RFC 3339 time, `now`, or a time before now such as `-2h`. It is rounded to milliseconds, and a time in the
/// future becomes now.
Result<collect::ImportRequest> importRequestFrom(const prometheus::Options& store, const QString& from,
                                                 const QString& to);

/// Writes the import as a recording, and returns notes for the user. It never overwrites a file, and leaves none behind
/// if it fails. `goOn` gets the progress from 0 to 1, and cancels the import by returning false.
Result<QStringList> importRecording(const collect::ImportRequest& request, const QString& path,
                                    const std::function<bool(double)>& goOn);

} // namespace leaseline::feed
