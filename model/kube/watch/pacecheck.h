#pragma once

#include "model/base/times.h"

#include <optional>

namespace leaseline::kube {

/// Tells that a watch gets more events than its connection carries, well before it is far behind.
///
/// All kinds share etcd's revisions. So an event that is older than one which a light watch has brought already, has
/// been held up since it was stored: by the link, or by the watch cache. No clock but our own takes part.
class PaceCheck {
public:
    /// `yardstick` is the newest revision of the light watch, or 0. If this watch has been receiving older events for
    /// too long on end, the result is how many a second it gets through. `roundTrip` is the server's quickest answer.
    std::optional<double> add(quint64 revision, quint64 yardstick, qsizetype bytes, Instant now, Duration roundTrip);

private:
    /// The way to a revision that the light watch has passed.
    struct Chase {
        quint64 goal = 0;
        Instant since;
        Instant lastEvent;
        qint64 bytes = 0;
        int events = 0;
    };

    std::optional<Chase> m_chase;
    /// Until we pass it, the two kinds may be kept in different etcd clusters, whose revisions can't be compared.
    quint64 m_firstYardstick = 0;
};

} // namespace leaseline::kube
