#pragma once

#include "model/feed/feed.h"
#include "model/feed/worker.h"

#include <QElapsedTimer>
#include <QTemporaryDir>
#include <QTimer>

namespace leaseline::feed {

/// Plays a small recording at its own pace. It works on a copy, so the file may be a resource, and marks that are
/// added don't last.
class PlaybackFeed : public Feed {
    Q_OBJECT

public:
    /// The first `history` of it is there at once.
    PlaybackFeed(const QString& source, Duration history);

    bool isLive() const override { return m_pace.isActive(); }
    Instant now() const override { return timeline().end; }

private:
    void load(const QString& source);
    void play();

    QTemporaryDir m_folder;
    Duration m_history;
    Observations m_observations;
    size_t m_played = 0;
    QElapsedTimer m_clock;
    QTimer m_pace;
    Worker m_reading;
};

} // namespace leaseline::feed
