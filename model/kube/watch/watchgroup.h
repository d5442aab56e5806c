#pragma once

#include "model/base/times.h"

#include <functional>
#include <vector>

namespace leaseline::kube {

class ListWatch;

/// The watches of one run. What one of them finds out about the cluster or a gateway applies to all of them.
class WatchGroup {
public:
    /// Called when the cluster's resource version has fallen below one that we saw. That happened after `since`.
    std::function<void(Instant since)> versionsFell;

    /// Whether a gateway holds a watch's answer back until it ends, or until a buffer is full.
    bool isBuffered() const { return m_isBuffered; }
    void setBuffered(bool isBuffered);
    /// Whether a watch has neither opened nor failed yet, so that `isBuffered` may be about to change.
    bool isUndecided() const;

    /// Each watch forgets its resource version, which the cluster no longer honours, and lists again.
    void startOver(Instant since);
    /// The API server still serves the lost history from its watch cache, so a new list would only bring that back.
    /// Each watch counts as lagging until it breaks or gets a new event.
    void markStale(Instant since);

private:
    friend class ListWatch;

    std::vector<ListWatch*> m_watches;
    /// The revision of the last event on a watch that `isYardstick`.
    quint64 m_yardstick = 0;
    /// The quickest that a watch has opened since the server was last out of reach, as its way may have changed.
    Duration m_roundTrip = Duration::max();
    bool m_isBuffered = false;
};

} // namespace leaseline::kube
