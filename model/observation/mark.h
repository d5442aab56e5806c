#pragma once

#include "model/base/times.h"

namespace leaseline {

/// The user's note on one moment. Unlike an observation, it can be added at any time, changed and removed.
struct Mark {
    static constexpr qsizetype longestText = 200;

    /// 0 until it is stored.
    qint64 id = 0;
    Instant time;
    QString text;
    /// Set if the mark starts a phase of the test, which its text names. With `stillOpen`, the phase lasts until the
    /// next one starts.
    std::optional<Instant> phaseEnd;

    bool operator==(const Mark&) const = default;
};

/// Oldest first.
using Marks = std::vector<Mark>;

} // namespace leaseline
