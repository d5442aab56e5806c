#pragma once

#include "model/kube/http/channel.h"
#include "model/kube/watch/historycheck.h"
#include "model/kube/watch/listreader.h"
#include "model/kube/watch/pacecheck.h"
#include "model/kube/watch/watchgroup.h"

namespace leaseline::kube {

struct WatchSpec {
    QString path;
    QString labelSelector;
    QString fieldSelector;
    /// List from the API server's cache, which spares etcd. The list may be a moment old; the watch catches up.
    bool fromCache = false;
    /// The `timeoutSeconds` of each watch request. When the server ends a watch on time, that is the only proof that a
    /// quiet watch was still connected. The bookmark before the end also keeps our resource version fresh.
    std::chrono::seconds heartbeat = 30s;
    /// The next step after a 403.
    QString rights;
    /// If set, the cluster's resource version is checked after each break and after each heartbeat without events, by
    /// listing one name in this collection. It must be of the watched kind and lie in one namespace, if the kind has
    /// namespaces, so that the list reads a single key of etcd.
    QString versionPath;
    /// After a heartbeat without events, also get the object that changed last, which bypasses the watch cache.
    bool readsLastObject = false;
    /// Its events are small and come steadily, so the other watches measure their pace by it. See `PaceCheck`.
    bool isYardstick = false;
};

/// How a watch differs from its list, until the next list.
struct WatchShape {
    /// Added to the spec's field selector.
    QString narrowedBy;
    /// Each event's object is a Table with the one row that kubectl would print.
    bool asRows = false;
};

class WatchListener {
public:
    enum class Change { Added, Updated, Deleted };

    WatchListener() = default;
    virtual ~WatchListener() = default;
    Q_DISABLE_COPY_MOVE(WatchListener)

    /// The items from here to `listEnded` replace all earlier ones. If the list fails, this is called again.
    virtual void listBegan() = 0;
    virtual void listed(const Json& object) = 0;
    virtual void listEnded() = 0;
    /// A `replayed` event happened at some unknown time during a break.
    virtual void changed(Change change, const Json& object, bool replayed) = 0;
    /// The watch works again, or has just proved that it still does. If the proof was expected at a known time, as the
    /// end of a heartbeat is, `lateness` says how long after that time it came.
    virtual void alive(std::optional<Duration> lateness) = 0;
    /// We have seen nothing since `since`.
    virtual void failed(const Failure& failure, Instant since) = 0;
    /// The watch answers, but has not followed the cluster since `since`.
    virtual void fellBehind(const Failure& failure, Instant since) { failed(failure, since); }
    /// See `WatchGroup::isBuffered`.
    virtual void bufferingChanged() {}
    /// More events are made than get through to us, which are this many a second.
    virtual void overrun(double /*eventsPerSecond*/) {}
};

/// Lists a collection, then follows it for ever, through dropped watches, expired versions and outages.
class ListWatch : public QObject {
public:
    /// A watch that resumes within this time counts as unbroken.
    static constexpr Duration longestPause = 1s;
    /// After a longer break, the events of this first stretch count as replayed: they may have happened during the
    /// break.
    static constexpr Duration replayWindow = 1s;

    /// The group must outlive it.
    ListWatch(Credentials& credentials, WatchGroup& group, WatchSpec spec, WatchListener& listener);
    ~ListWatch() override;

    void start();
    /// Starts without a list, where that watch of the same collection stands, which must outlive it.
    void startBeside(const ListWatch& other);
    /// Goes on from the last event in another shape. Nothing is lost, and what was held up counts as replayed.
    void reshape(WatchShape shape);
    void listAgain();
    bool isBroken() const { return m_broken; }

    /// A lower bound on what the API server's clock showed at that time, from the Date headers of its watches.
    std::optional<WallTime> serverTimeAt(Instant time) const;

private:
    friend class WatchGroup;

    bool isStarting() const { return m_isStarting; }
    void bufferingChanged();
    void startOver(Instant since);

    void listOrWatch();
    void listPage(const QByteArray& continueToken);
    void pageEnded(const Result<ListReader::Page, Failure>& page);
    void watch();
    void watchOpened(std::optional<WallTime> date);
    std::optional<Failure> watchData(QByteArrayView bytes);
    void handleEvent(const Json& event, qsizetype bytes);
    void watchEnded(const std::optional<Failure>& failure);
    void heartbeatEnded(Instant openedAt, Instant now);
    void detectBuffering(Instant openedAt, Instant now);
    void reportAlive(std::optional<Duration> lateness = {});
    void reportFailure(Failure failure, Instant since);
    void retryLater(const Failure& failure, Instant since);
    void wake();
    QString target(const QString& query) const;

    WatchSpec m_spec;
    WatchGroup& m_group;
    WatchListener& m_listener;
    RunClock& m_clock;
    Channel m_channel;
    HistoryCheck m_history;
    QTimer m_retry;
    /// Runs from the end of a list until the first watch opens. If it fires, a gateway may be buffering the watch.
    QTimer m_firstWatchTimeout;
    Backoff m_backoff{500ms, 8s};
    JsonParser m_parser;
    LineSplitter m_lines;
    WatchShape m_shape;
    PaceCheck m_pace;

    QString m_version;
    bool m_mustList = true;
    bool m_skipCache = false;
    Duration m_listTimeout = limits::answerTime;
    /// The listener has been told of a failure, or Leaseline has slept, and nothing has worked since.
    bool m_broken = false;
    Instant m_attemptStarted;
    Instant m_lastSignOfLife;
    Instant m_replayUntil;
    /// When the stream in flight began to answer.
    std::optional<Instant> m_openedAt;
    bool m_streamHadEvents = false;
    std::optional<Failure> m_errorEvent;
    bool m_lastResumeWasUseless = false;

    bool m_isStarting = true;
    /// The next watch request gets a short timeout, to see whether its headers arrive only when it ends.
    bool m_suspectsBuffering = false;
    /// How long the stream in flight was asked to last.
    std::chrono::seconds m_streamLength{};
    /// A lower bound on what the API server's clock showed at the start of the run.
    std::optional<WallTime> m_serverClockAtStart;
    Instant m_lastEvent;
};

} // namespace leaseline::kube
