#pragma once

#include "model/feed/feed.h"
#include "model/feed/worker.h"

namespace leaseline::feed {

/// Plays a small recording at the pace at which it was recorded. It works on a temporary copy, so the file may be a
/// Qt resource, and marks that are added don't last.
class PlaybackFeed : public Feed {
    Q_OBJECT

public:
    /// Playing starts `headStart` into the recording, and what lies before that is shown at once.
    PlaybackFeed(const QString& source, Duration headStart);
    ~PlaybackFeed() override;

    bool isLive() const override { return m_isPlaying; }
    Instant now() const override { return timeline().end; }

private:
    class Player;

    bool m_isPlaying = false;
    BackgroundPtr<Player> m_player;
};

} // namespace leaseline::feed
