#pragma once

#include "model/kube/http/channel.h"
#include "model/kube/watch/historycheck.h"
#include "model/kube/watch/listreader.h"
#include "model/kube/watch/watchgroup.h"

namespace leaseline::kube {

struct WatchSpec {
    QString path;
    QString labelSelector;
    QString fieldSelector;
    /// List from the API server's cache, which spares etcd. The list may be a moment old; the watch catches up.
    bool fromCache = false;
    /// The server is asked to end each watch after this long. That end proves a quiet watch alive, which nothing
    /// else can, and the bookmark before it keeps our version fresh.
    std::chrono::seconds heartbeat = 30s;
    /// The next step after a 403.
    QString rights;
    /// A collection of the same kind, in which a list by name reads one key. With it, the watch checks the cluster's
    /// resource version after each break and each silent heartbeat.
    QString versionPath;
    /// After a silent heartbeat, also read the object that changed last, past the API server's watch cache.
    bool readsLastObject = false;
};

class WatchListener {
public:
    enum class Change { Updated, Deleted };

    WatchListener() = default;
    virtual ~WatchListener() = default;
    Q_DISABLE_COPY_MOVE(WatchListener)

    /// The items that follow, up to `listEnded`, are all there is. A list that fails begins again.
    virtual void listBegan() = 0;
    virtual void listed(const Json& object) = 0;
    virtual void listEnded() = 0;
    /// A `replayed` event happened at some unknown time during a break.
    virtual void changed(Change change, const Json& object, bool replayed) = 0;
    /// The watch works again, or has just proved that it still does. A proof that was due at a set time has a lateness.
    virtual void alive(std::optional<Duration> lateness) = 0;
    /// We have seen nothing since `since`.
    virtual void failed(const Failure& failure, Instant since) = 0;
    /// The watch answers, but has not followed the cluster since `since`.
    virtual void fellBehind(const Failure& failure, Instant since) { failed(failure, since); }
    /// See `WatchGroup::isBuffered`.
    virtual void bufferingChanged() {}
};

/// Lists a collection, then follows it for ever, through dropped watches, expired versions and outages.
class ListWatch : public QObject {
public:
    /// A shorter break in a watch is no break.
    static constexpr Duration longestPause = 1s;
    /// After a longer one, events count as replayed for this long.
    static constexpr Duration catchUpTime = 1s;

    /// The group must outlive it.
    ListWatch(Credentials& credentials, WatchGroup& group, WatchSpec spec, WatchListener& listener);
    ~ListWatch() override;

    void start();

    /// Tells the listener of every event that has come. Once this has been called, the events of a busy watch wait for
    /// the next call, which must come within a second or so.
    void catchUp();
    /// When the event came that the listener is being told of.
    Instant arrival() const { return m_channel.arrival(); }
    /// The least that the API server's clock read at that time, by the Date headers of its watches.
    std::optional<WallTime> serverTimeAt(Instant time) const;

private:
    friend class WatchGroup;

    bool isStarting() const { return m_isStarting; }
    void bufferingChanged();
    void startOver(Instant since);

    void holdIfBusy();
    void attempt();
    void listPage(const QByteArray& continueToken);
    void pageEnded(const Result<ListReader::Page, Failure>& page);
    void watch();
    void watchOpened(std::optional<WallTime> date);
    std::optional<Failure> watchData(QByteArrayView bytes);
    void handleEvent(const Json& event);
    void watchEnded(const std::optional<Failure>& failure);
    void heartbeatEnded(Instant openedAt, Instant now);
    void judgeBuffering(Instant openedAt, Instant now);
    void tellAlive(std::optional<Duration> lateness = {});
    void report(Failure failure, Instant since);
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
    /// Runs from a list until the first watch opens.
    QTimer m_firstOpening;
    Backoff m_backoff{500ms, 8s};
    JsonParser m_parser;
    LineSplitter m_lines;

    QString m_version;
    bool m_mustList = true;
    bool m_skipCache = false;
    Duration m_listPatience = limits::answerTime;
    /// The listener has been told of a failure, or Leaseline has slept, and nothing has worked since.
    bool m_broken = false;
    Instant m_attemptStarted;
    Instant m_lastSignOfLife;
    Instant m_catchUpUntil;
    /// When the stream in flight began to answer.
    std::optional<Instant> m_openedAt;
    bool m_streamHadEvents = false;
    std::optional<Failure> m_errorEvent;
    bool m_resumedInVain = false;
    qint64 m_eventsSinceCatchUp = 0;
    bool m_isBusy = false;

    bool m_isStarting = true;
    /// The next stream is a short one, to see whether its start is held back until its end.
    bool m_suspectsBuffering = false;
    /// How long the stream in flight was asked to last.
    std::chrono::seconds m_streamLength{};
    /// What the server's clock read at the run's start, at the least.
    std::optional<WallTime> m_serverOrigin;
    Instant m_lastEvent;
};

} // namespace leaseline::kube
