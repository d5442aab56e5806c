#pragma once

#include "model/collect/store/scrapes/reader.h"

#include <QTimer>

namespace leaseline::collect {

/// Takes an import through its range for one kind of series, a window of time after another. If the store is busy or
/// refuses a window, it tries again with a shorter one.
class WindowReader {
public:
    using Outcome = Result<prometheus::Reader::Batch, kube::Failure>;

    struct Plan {
        /// Reading starts here, which may be before the range. No window spans the range's start.
        WallTime start;
        WallTime from;
        WallTime to;
        /// Whether the time before the range may be read in several windows.
        bool splitsLookBack = false;
        /// How long the next window should be.
        std::function<Duration()> length;
        std::function<void(WallTime after, WallTime until, prometheus::Reader::Done)> read;
        /// Is called once for each `readNext`, when `outcome` has been set.
        std::function<void()> done;
    };

    explicit WindowReader(Plan plan);

    void readNext();
    bool isReading() const { return m_isReading; }
    /// The latest window that has been read, or that was given up.
    WallTime after() const { return m_after; }
    WallTime until() const { return m_until; }
    /// Everything up to here has been read or given up. After several failed windows in a row, or a failure that will
    /// not pass, that is the whole range.
    WallTime doneUntil() const { return m_doneUntil; }

    /// Of that window, until the caller takes it.
    std::optional<Outcome> outcome;

private:
    void read();
    void fail(const kube::Failure& failure);
    void finish(Outcome result, WallTime doneUntil);

    Plan m_plan;
    WallTime m_after;
    WallTime m_until;
    WallTime m_doneUntil;
    Duration m_longest;
    bool m_isReading = false;
    int m_failures = 0;
    int m_windowsLostInARow = 0;
    QTimer m_retry;
};

} // namespace leaseline::collect
