#include "model/kube/watch/listwatch.h"

#include "model/base/text.h"

namespace leaseline::kube {

namespace {

constexpr int pageSize = 500;
constexpr Duration longestListTimeout = 1min;
constexpr Duration longestList = 5min;
/// A gateway that buffers passes everything on when a stream ends. Short streams bound how late an event can be.
constexpr std::chrono::seconds longestBufferedStream = 3s;
constexpr std::chrono::seconds trialStream = 1s;

QString parameter(const char* name, const QByteArray& value)
{
    return value.isEmpty() ? QString() : QString("&%1=%2").arg(name, QString::fromLatin1(value.toPercentEncoding()));
}

/// Our resource version has been compacted away, or is newer than any that the server has.
bool needsNewList(const Failure& failure)
{
    // Old API servers, such as 1.17, do not set this cause and say it only in their message.
    return failure.status == 410 || failure.causes.contains("ResourceVersionTooLarge")
           || failure.serverMessage.contains("too large resource version", Qt::CaseInsensitive);
}

} // namespace

ListWatch::ListWatch(Credentials& credentials, WatchGroup& group, WatchSpec spec, WatchListener& listener)
    : m_spec(std::move(spec))
    , m_group(group)
    , m_listener(listener)
    , m_clock(credentials.clock())
    , m_channel(credentials)
    , m_history(credentials, group, m_spec, listener, [this] {
        return HistoryCheck::WatchPosition{m_version, m_lastEvent, m_broken};
    })
{
    m_group.m_watches.push_back(this);
    m_firstWatchTimeout.setSingleShot(true);
    connect(&m_firstWatchTimeout, &QTimer::timeout, this, [this] {
        m_suspectsBuffering = true;
        watch();
    });
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &ListWatch::listOrWatch);
    connect(&m_clock, &RunClock::woke, this, &ListWatch::wake);
}

ListWatch::~ListWatch()
{
    std::erase(m_group.m_watches, this);
}

std::optional<WallTime> ListWatch::serverTimeAt(Instant time) const
{
    return m_serverClockAtStart ? std::optional(*m_serverClockAtStart + time.time_since_epoch()) : std::nullopt;
}

void ListWatch::bufferingChanged()
{
    m_listener.bufferingChanged();
    // A long stream would keep its last events until it ends.
    if (m_group.isBuffered() && !m_mustList && m_streamLength > longestBufferedStream)
        m_retry.start(0ms);
}

void ListWatch::startOver(Instant since)
{
    m_channel.reset();
    m_history.startOver(since);
    m_openedAt.reset();
    m_version.clear();
    m_mustList = m_broken = true;
    m_listener.fellBehind({.detail = "the cluster lost the history that this watch followed, so it lists again"},
                          since);
    m_firstWatchTimeout.stop();
    m_retry.start(0ms);
}

void ListWatch::start()
{
    listOrWatch();
}

void ListWatch::startBeside(const ListWatch& other)
{
    m_isStarting = false;
    // The other may still have events in hand.
    QTimer::singleShot(0, this, [this, &other] {
        m_version = other.m_version;
        m_mustList = false;
        m_lastSignOfLife = m_lastEvent = m_clock.now();
        reshape({});
    });
}

void ListWatch::reshape(WatchShape shape)
{
    if (m_mustList)
        return;
    if (!m_shape.asRows)
        m_replayUntil = m_clock.now() + replayWindow;
    m_shape = std::move(shape);
    m_channel.reset();
    m_openedAt.reset();
    m_retry.start(0ms);
}

void ListWatch::listAgain()
{
    if (!std::exchange(m_mustList, true))
        m_retry.start(0ms);
}

void ListWatch::listOrWatch()
{
    m_retry.stop();
    m_firstWatchTimeout.stop();
    m_attemptStarted = m_clock.now();
    if (!m_mustList) {
        watch();
        return;
    }
    m_shape = {};
    m_history.listBegan();
    m_listener.listBegan();
    listPage({});
}

QString ListWatch::target(const QString& query) const
{
    QStringList fields{m_spec.fieldSelector, m_shape.narrowedBy};
    fields.removeAll(QString());
    const QString all = query + parameter("labelSelector", m_spec.labelSelector.toUtf8())
                        + parameter("fieldSelector", fields.join(',').toUtf8());
    return m_spec.path + '?' + all.mid(1);
}

void ListWatch::listPage(const QByteArray& continueToken)
{
    QString query = QString("&limit=%1").arg(pageSize) + parameter("continue", continueToken);
    // A later list must not go back in time, so it passes the last resource version. It leaves `limit` out: with a
    // limit the API server reads the version as "exactly this one", and without as "this one or newer".
    if (m_spec.fromCache && !m_skipCache && continueToken.isEmpty())
        query = m_version.isEmpty() ? query + "&resourceVersion=0" : parameter("resourceVersion", m_version.toUtf8());

    const auto reader = std::make_shared<ListReader>([this](const Json& item) {
        m_history.noteObject(item);
        m_listener.listed(item);
    });
    const auto data = [this, reader](QByteArrayView bytes) -> std::optional<Failure> {
        if (m_clock.now() - m_attemptStarted > longestList)
            return Failure{Fault::Timeout, "the list did not end in " + formatDuration(longestList)};
        m_channel.extendDeadline(m_listTimeout);
        return reader->feed(bytes);
    };
    m_channel.stream({target(query), m_listTimeout},
                     {.data = data, .finished = [this, reader](const std::optional<Failure>& failure) {
                          failure ? pageEnded(*failure) : pageEnded(reader->finish());
                      }});
}

void ListWatch::pageEnded(const Result<ListReader::Page, Failure>& page)
{
    if (!page) {
        const auto& failure = page.error();
        // A very large list may need longer than any other answer to begin.
        if (failure.fault == Fault::Timeout)
            m_listTimeout = std::min(2 * m_listTimeout, longestListTimeout);
        m_skipCache = m_skipCache || needsNewList(failure);
        retryLater(failure, m_attemptStarted);
        return;
    }
    if (!page->continueToken.isEmpty()) {
        listPage(page->continueToken);
        return;
    }
    m_version = page->resourceVersion;
    m_mustList = m_skipCache = m_broken = false;
    m_history.listEnded();
    m_listTimeout = limits::answerTime;
    m_lastSignOfLife = m_lastEvent = m_replayUntil = m_clock.now();
    const Duration listTime = m_lastEvent - m_attemptStarted;
    m_listener.listEnded();
    listOrWatch();
    // An API server answers a watch request at once, and the list has just shown that this one is quick. So a watch
    // that does not open soon points to a gateway that buffers.
    if (!m_mustList && m_streamLength == m_spec.heartbeat && listTime < longestPause)
        m_firstWatchTimeout.start(toTimeout(longestPause + listTime));
}

void ListWatch::watch()
{
    m_lines = {};
    m_openedAt.reset();
    m_errorEvent.reset();
    m_streamHadEvents = false;
    m_streamLength = m_group.isBuffered()  ? std::clamp(m_spec.heartbeat / 10, trialStream, longestBufferedStream)
                     : m_suspectsBuffering ? trialStream
                                           : m_spec.heartbeat;
    const QString query = QString("&watch=true&allowWatchBookmarks=true&timeoutSeconds=%1").arg(m_streamLength.count())
                          + parameter("resourceVersion", m_version.toUtf8());
    Request request{target(query)};
    if (m_shape.asRows) {
        request.target += "&includeObject=None";
        request.accept.prepend("application/json;as=Table;v=v1;g=meta.k8s.io, ");
    }
    m_channel.stream(request, {[this](std::optional<WallTime> date) { watchOpened(date); },
                               [this](QByteArrayView bytes) { return watchData(bytes); },
                               [this](const std::optional<Failure>& failure) { watchEnded(failure); }});
}

void ListWatch::watchOpened(std::optional<WallTime> date)
{
    const auto now = m_clock.now();
    m_openedAt = now;
    m_group.m_roundTrip = std::min(m_group.m_roundTrip, now - m_attemptStarted);
    m_firstWatchTimeout.stop();
    m_isStarting = m_isStarting && m_suspectsBuffering;
    m_channel.extendDeadline(m_streamLength + limits::answerTime);
    // The Date header is rounded down to a second, so the highest estimate is the best one. A much lower estimate means
    // that the server's clock was set back.
    if (const auto origin = date.value_or(WallTime()) - now.time_since_epoch();
        date && (origin > m_serverClockAtStart || origin + 1s + (now - m_attemptStarted) < m_serverClockAtStart))
        m_serverClockAtStart = origin;
    m_history.streamOpened();

    const Duration pause = now - m_attemptStarted - (m_group.isBuffered() ? m_streamLength : 0s);
    // The server often drops a watch again in the middle of a replay.
    if (m_broken || pause > longestPause || (m_attemptStarted < m_replayUntil && !m_group.isBuffered()))
        m_replayUntil = now + replayWindow;
    if (!m_broken && !m_suspectsBuffering && pause > longestPause)
        reportAlive(pause);
    m_lastSignOfLife = now;
    if (!m_broken)
        return;
    // An expired version is refused inside a 200 answer, so a stream must last a moment to count as working.
    QTimer::singleShot(100ms, this, [this, now] {
        if (m_openedAt == now && std::exchange(m_broken, false))
            reportAlive();
    });
}

std::optional<Failure> ListWatch::watchData(QByteArrayView bytes)
{
    auto failure = m_lines.feed(bytes, [this](QByteArrayView line) -> std::optional<Failure> {
        const auto event = m_parser.parse(line);
        if (!event)
            return Failure{Fault::Malformed, event.error().message};
        if (!m_errorEvent)
            handleEvent(*event, line.size());
        return std::nullopt;
    });
    if (failure) {
        // The same event would come again, so only a new list gets past it.
        m_mustList = true;
        return failure;
    }
    return m_errorEvent;
}

void ListWatch::handleEvent(const Json& event, qsizetype bytes)
{
    const auto type = event["type"].view();
    const auto object = event["object"];
    if (type == "ERROR") {
        m_errorEvent =
            failureFromStatus(int(object["code"].integer().value_or(500)), object["message"].text().toUtf8());
        m_errorEvent->retryAfter = std::chrono::seconds(
            std::clamp<qint64>(object["details"]["retryAfterSeconds"].integer().value_or(0), 0, 300));
        for (const auto& cause : object["details"]["causes"].items())
            m_errorEvent->causes << cause["reason"].text();
        return;
    }
    const auto now = m_clock.now();
    if (const auto version = object["metadata"]["resourceVersion"].text(); !version.isEmpty())
        m_version = version;
    m_streamHadEvents = true;
    m_lastSignOfLife = m_lastEvent = now;
    // A watch that lags behind runs past its timeout. It is not dead while events still arrive.
    if (now > m_openedAt.value_or(now) + m_streamLength)
        m_channel.extendDeadline(limits::answerTime);
    const bool wasStale = m_history.isStale();
    if (type != "BOOKMARK")
        m_history.noteEvent(now);
    if (std::exchange(m_broken, false) || wasStale || type == "BOOKMARK")
        reportAlive();
    if (type == "BOOKMARK")
        return;
    m_history.noteObject(object);
    const auto wokeAt = m_clock.wokeAt();
    const bool replayed = now < m_replayUntil || (wokeAt && now - *wokeAt < replayWindow);
    using enum WatchListener::Change;
    m_listener.changed(type == "DELETED" ? Deleted : type == "ADDED" ? Added : Updated, object, replayed);
    if (m_spec.isYardstick)
        m_group.m_yardstick = m_version.toULongLong();
    else if (const auto pace = m_pace.add(m_version.toULongLong(), replayed ? 0 : m_group.m_yardstick, bytes, now,
                                          m_group.m_roundTrip))
        m_listener.overrun(*pace);
}

void ListWatch::watchEnded(const std::optional<Failure>& failure)
{
    const auto now = m_clock.now();
    const auto openedAt = std::exchange(m_openedAt, std::nullopt);
    m_firstWatchTimeout.stop();
    m_isStarting = false;
    m_suspectsBuffering = !openedAt && failure && failure->fault == Fault::Timeout;
    if (openedAt && !failure)
        detectBuffering(*openedAt, now);
    const bool ranToItsTimeout = openedAt && !failure && now - m_attemptStarted >= m_streamLength * 4 / 5;
    const bool wasUseful = ranToItsTimeout || (openedAt && (m_streamHadEvents || now - *openedAt > longestPause));
    if (wasUseful) {
        m_backoff.reset();
        m_lastResumeWasUseless = false;
    }

    if (failure && needsNewList(*failure)) {
        m_mustList = true;
        m_skipCache = failure->status != 410;
        // During an outage, the outage stays the cause.
        if (!m_broken)
            reportFailure({Fault::HttpError,
                           "the watch could not resume, so events are lost: " + failure->detail,
                           {},
                           failure->status},
                          m_lastSignOfLife);
        m_retry.start(toTimeout(std::exchange(m_lastResumeWasUseless, true) ? m_backoff.next() : 0s));
    } else if (!openedAt) {
        retryLater(failure.value_or(Failure{.detail = "connection closed"}), m_attemptStarted);
    } else if (failure && failure->fault == Fault::Timeout) {
        reportFailure({Fault::Timeout, "the watch went silent", failure->nextStep}, m_lastSignOfLife);
        listOrWatch();
    } else if (failure && failure->fault != Fault::Unreachable) {
        retryLater(*failure, m_lastSignOfLife);
    } else if (!wasUseful && std::exchange(m_lastResumeWasUseless, true)) {
        retryLater({.detail = "the watch is closed as soon as it opens",
                    .nextStep = "A gateway before the API server may not pass watches on."},
                   m_attemptStarted);
    } else {
        // The watch reached its timeout, or the server dropped it, as it does when events come in a burst. Resuming at
        // once loses nothing. If the connection broke, it may have been dead ever since the last event.
        if (ranToItsTimeout)
            heartbeatEnded(*openedAt, now);
        if (failure)
            m_history.connectionFailed();
        if (failure && now - m_lastSignOfLife > longestPause)
            m_replayUntil = now + replayWindow;
        if (!failure)
            m_lastSignOfLife = now;
        listOrWatch();
    }
}

void ListWatch::heartbeatEnded(Instant openedAt, Instant now)
{
    const Duration sinceOpening = now - openedAt - m_streamLength;
    const Duration sinceAsking = now - m_attemptStarted - m_streamLength;
    m_broken = false;
    // How late the end came is unknown if Leaseline was suspended meanwhile, or if the watch opened late. A late
    // opening has been reported already.
    if (m_clock.wokeAt() < openedAt && (sinceOpening > longestPause || sinceAsking <= longestPause))
        reportAlive(std::max(Duration::zero(), sinceOpening > longestPause ? sinceOpening : sinceAsking));
    else
        reportAlive();
    m_history.heartbeatEnded();
}

void ListWatch::detectBuffering(Instant openedAt, Instant now)
{
    constexpr Duration together = 200ms;
    if (openedAt - m_attemptStarted >= m_streamLength * 4 / 5 && now - openedAt < together)
        m_group.setBuffered(true);
    // Events can fill a gateway's buffer and so flush it. Only a stream without events shows that nothing buffers.
    else if (!m_streamHadEvents && now - openedAt >= m_streamLength * 4 / 5)
        m_group.setBuffered(false);
}

void ListWatch::reportAlive(std::optional<Duration> lateness)
{
    if (!m_history.isStale())
        m_listener.alive(lateness);
}

void ListWatch::reportFailure(Failure failure, Instant since)
{
    if (failure.status == 403)
        failure.nextStep = m_spec.rights;
    if (failure.status == 0)
        m_group.m_roundTrip = Duration::max();
    m_broken = true;
    m_isStarting = false;
    m_listener.failed(failure, since);
}

void ListWatch::retryLater(const Failure& failure, Instant since)
{
    reportFailure(failure, since);
    m_retry.start(toTimeout(failure.retryAfter + m_backoff.next()));
}

void ListWatch::wake()
{
    // After a suspend the socket is probably dead.
    m_channel.reset();
    m_openedAt.reset();
    m_broken = true;
    m_backoff.reset();
    listOrWatch();
}

} // namespace leaseline::kube
