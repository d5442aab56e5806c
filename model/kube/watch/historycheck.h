#pragma once

#include "model/kube/http/channel.h"
#include "model/kube/json.h"
#include "model/kube/watch/watchgroup.h"

namespace leaseline::kube {

struct WatchSpec;
class WatchListener;

/// Notices when the cluster has lost the history that a watch follows, as after a restore of etcd. An API server
/// accepts a watch from a resource version that it has not reached, and then sends nothing, which looks like a quiet
/// cluster. Only a separate read can tell the two apart.
class HistoryCheck : public QObject {
public:
    struct WatchPosition {
        QString version;
        Instant lastEvent;
        bool isBroken = false;
    };

    /// The references must outlive it.
    HistoryCheck(Credentials& credentials, WatchGroup& group, const WatchSpec& spec, WatchListener& listener,
                 std::function<WatchPosition()> position);

    /// The watch is connected, but no longer shows what happens in the cluster.
    bool isStale() const { return m_isStale; }

    void listBegan() { m_lastObject.reset(); }
    void listEnded() { m_isStale = m_needsVersionCheck = false; }
    void noteObject(const Json& object);
    /// For each event other than a bookmark. It shows that the watch is no longer stale.
    void noteEvent(Instant time);
    /// The next connection may reach another cluster at the same address.
    void connectionFailed() { m_needsVersionCheck = true; }
    void streamOpened();
    void heartbeatEnded();

    /// See `WatchGroup`.
    void startOver(Instant since);
    void markStale(const QString& detail, Instant since, bool sawVersionsFall);

private:
    struct ObjectVersion {
        QString name;
        quint64 revision = 0;

        bool operator==(const ObjectVersion&) const = default;
    };

    /// Whether most of a heartbeat has passed since then.
    bool isAHeartbeatAgo(Instant time) const;
    void checkVersion();
    void checkLastObject();
    /// `answered` gets nothing if the read fails, or if the version is no number.
    void readVersion(const QString& target, std::function<void(std::optional<quint64>)> answered);

    WatchGroup& m_group;
    const WatchSpec& m_spec;
    WatchListener& m_listener;
    std::function<WatchPosition()> m_position;
    RunClock& m_clock;
    Channel m_channel;

    std::optional<ObjectVersion> m_lastObject;
    Instant m_lastObjectSeen;
    Instant m_lastCheck;
    bool m_needsVersionCheck = false;
    /// When the history was lost. It is set when the watch lists again, and cleared once a check confirms the new
    /// version.
    std::optional<Instant> m_lostSince;
    bool m_isStale = false;
    bool m_sawVersionsFall = false;
};

} // namespace leaseline::kube
