#pragma once

#include "model/kube/http/channel.h"
#include "model/kube/json.h"
#include "model/kube/watch/watchgroup.h"

namespace leaseline::kube {

struct WatchSpec;
class WatchListener;

/// Checks that the cluster still has the history which a watch follows. An API server accepts a watch from a version
/// that it has not reached, and then says nothing. So only a read beside the watch tells one that has lost the cluster
/// from one that has nothing to tell.
class HistoryCheck : public QObject {
public:
    /// Where the watch stands.
    struct Place {
        QString version;
        Instant lastEvent;
        bool isBroken = false;
    };

    /// The references must outlive it.
    HistoryCheck(Credentials& credentials, WatchGroup& group, const WatchSpec& spec, WatchListener& listener,
                 std::function<Place()> place);

    /// The watch answers, and does not follow the cluster.
    bool isStale() const { return m_isStale; }

    void listBegan() { m_lastObject.reset(); }
    void listEnded() { m_isStale = m_isDue = false; }
    void noteObject(const Json& object);
    /// An event that is no bookmark ends the staleness.
    void noteEvent(Instant time);
    /// Behind the next connection there may be another cluster.
    void connectionFailed() { m_isDue = true; }
    void streamOpened();
    void heartbeatEnded();

    /// See `WatchGroup`.
    void startOver(Instant since);
    void goStale(const QString& detail, Instant since, bool sawVersionsFall);

private:
    struct ObjectVersion {
        QString name;
        quint64 revision = 0;

        bool operator==(const ObjectVersion&) const = default;
    };

    /// Whether most of a heartbeat has passed since then.
    bool isLongAgo(Instant time) const;
    void checkVersion();
    void checkLastObject();
    /// `answered` gets nothing if the read fails, or if the version is no number.
    void readVersion(const QString& target, std::function<void(std::optional<quint64>)> answered);

    WatchGroup& m_group;
    const WatchSpec& m_spec;
    WatchListener& m_listener;
    std::function<Place()> m_place;
    RunClock& m_clock;
    Channel m_channel;

    std::optional<ObjectVersion> m_lastObject;
    Instant m_lastObjectSeen;
    Instant m_lastCheck;
    bool m_isDue = false;
    /// From when the watch starts over until a check finds its new version good.
    std::optional<Instant> m_lostSince;
    bool m_isStale = false;
    bool m_sawVersionsFall = false;
};

} // namespace leaseline::kube
