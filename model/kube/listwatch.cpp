#include "model/kube/listwatch.h"

#include "model/base/text.h"

namespace leaseline::kube {

namespace {

constexpr int pageSize = 500;
constexpr Duration longestListPatience = 1min;
constexpr Duration longestList = 5min;
/// Holding fewer events back costs more than it saves.
constexpr int smallestBatch = 8;

QString parameter(const char* name, const QByteArray& value)
{
    return value.isEmpty() ? QString() : QString("&%1=%2").arg(name, QString::fromLatin1(value.toPercentEncoding()));
}

/// Our version is too old, or the server has not come so far.
bool needsNewList(const Failure& failure)
{
    return failure.status == 410 || failure.detail.contains("too large resource version", Qt::CaseInsensitive);
}

} // namespace

ListWatch::ListWatch(Credentials& credentials, WatchSpec spec, WatchListener& listener)
    : m_spec(std::move(spec))
    , m_listener(listener)
    , m_clock(credentials.clock())
    , m_channel(credentials)
{
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &ListWatch::attempt);
    connect(&m_clock, &RunClock::woke, this, &ListWatch::wake);
}

void ListWatch::start()
{
    attempt();
}

void ListWatch::catchUp()
{
    m_channel.release();
    m_isBusy = std::exchange(m_eventsSinceCatchUp, 0) >= smallestBatch;
    holdIfBusy();
}

void ListWatch::holdIfBusy()
{
    // The heartbeat's end may share a TLS record with an event, and must not wait.
    if (m_isBusy && m_openedAt && !m_broken)
        m_channel.hold(m_attemptStarted + m_spec.heartbeat);
}

void ListWatch::attempt()
{
    m_retry.stop();
    m_attemptStarted = m_clock.now();
    if (!m_mustList) {
        watch();
        return;
    }
    m_listener.listBegan();
    listPage({});
}

QString ListWatch::target(const QString& query) const
{
    const QString all = query + parameter("labelSelector", m_spec.labelSelector.toUtf8())
                        + parameter("fieldSelector", m_spec.fieldSelector.toUtf8());
    return m_spec.path + '?' + all.mid(1);
}

void ListWatch::listPage(const QByteArray& continueToken)
{
    QString query = QString("&limit=%1").arg(pageSize) + parameter("continue", continueToken);
    // A later list must not go back in time, so it names the last version. With a limit that would mean
    // "exactly this version", and without one "no older".
    if (m_spec.fromCache && !m_skipCache && continueToken.isEmpty())
        query = m_version.isEmpty() ? query + "&resourceVersion=0" : parameter("resourceVersion", m_version.toUtf8());

    const auto reader = std::make_shared<ListReader>([this](const Json& item) { m_listener.listed(item); });
    const auto data = [this, reader](QByteArrayView bytes) -> std::optional<Failure> {
        if (m_clock.now() - m_attemptStarted > longestList)
            return Failure{Fault::Timeout, "the list did not end in " + formatDuration(longestList)};
        m_channel.extendDeadline(m_listPatience);
        return reader->feed(bytes);
    };
    m_channel.stream({target(query), m_listPatience},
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
            m_listPatience = std::min(2 * m_listPatience, longestListPatience);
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
    m_listPatience = limits::answerTime;
    m_lastSignOfLife = m_catchUpUntil = m_clock.now();
    m_listener.listEnded();
    attempt();
}

void ListWatch::watch()
{
    m_lines = {};
    m_openedAt.reset();
    m_errorEvent.reset();
    m_streamHadEvents = false;
    const QString query =
        QString("&watch=true&allowWatchBookmarks=true&timeoutSeconds=%1").arg(m_spec.heartbeat.count())
        + parameter("resourceVersion", m_version.toUtf8());
    m_channel.stream({target(query)}, {[this](std::optional<WallTime>) { watchOpened(); },
                                       [this](QByteArrayView bytes) { return watchData(bytes); },
                                       [this](const std::optional<Failure>& failure) { watchEnded(failure); }});
}

void ListWatch::watchOpened()
{
    const auto now = m_clock.now();
    m_openedAt = now;
    m_channel.extendDeadline(m_spec.heartbeat + limits::answerTime);
    const bool afterBreak = m_broken || now - m_attemptStarted > longestPause;
    // The server often drops a watch again in the middle of a replay.
    if (afterBreak || m_attemptStarted < m_catchUpUntil)
        m_catchUpUntil = now + catchUpTime;
    m_lastSignOfLife = now;
    holdIfBusy();
    if (!m_broken)
        return;
    // An expired version is refused inside a 200 answer, so a stream must last a moment to count as working.
    QTimer::singleShot(100ms, this, [this, now] {
        if (m_openedAt == now && std::exchange(m_broken, false))
            m_listener.alive();
    });
}

std::optional<Failure> ListWatch::watchData(QByteArrayView bytes)
{
    const auto error = m_lines.feed(bytes, [this](QByteArrayView line) -> std::optional<Error> {
        const auto event = m_parser.parse(line);
        if (!event)
            return event.error();
        if (!m_errorEvent)
            handleEvent(*event);
        return std::nullopt;
    });
    if (error) {
        // The same event would come again, so only a new list gets past it.
        m_mustList = true;
        return Failure{Fault::Malformed, error->message};
    }
    return m_errorEvent;
}

void ListWatch::handleEvent(const Json& event)
{
    const auto type = event["type"].view();
    const auto object = event["object"];
    if (type == "ERROR") {
        m_errorEvent =
            failureFromStatus(int(object["code"].integer().value_or(500)), object["message"].text().toUtf8());
        m_errorEvent->retryAfter = std::chrono::seconds(
            std::clamp<qint64>(object["details"]["retryAfterSeconds"].integer().value_or(0), 0, 300));
        return;
    }
    const auto now = arrival();
    if (const auto version = object["metadata"]["resourceVersion"].text(); !version.isEmpty())
        m_version = version;
    m_streamHadEvents = true;
    ++m_eventsSinceCatchUp;
    m_lastSignOfLife = now;
    // A stream that lags behind ends late, and is alive all the same.
    if (now > m_openedAt.value_or(now) + m_spec.heartbeat)
        m_channel.extendDeadline(limits::answerTime);
    if (std::exchange(m_broken, false) || type == "BOOKMARK")
        m_listener.alive();
    if (type == "BOOKMARK")
        return;
    const auto wokeAt = m_clock.wokeAt();
    // An event that was held may be from before the standstill.
    const bool replayed = now < m_catchUpUntil || (wokeAt && std::chrono::abs(now - *wokeAt) < catchUpTime);
    m_listener.changed(type == "DELETED" ? WatchListener::Change::Deleted : WatchListener::Change::Updated, object,
                       replayed);
}

void ListWatch::watchEnded(const std::optional<Failure>& failure)
{
    const auto now = m_clock.now();
    const auto openedAt = std::exchange(m_openedAt, std::nullopt);
    const bool wasUseful = openedAt && (m_streamHadEvents || now - *openedAt > longestPause);
    if (wasUseful) {
        m_backoff.reset();
        m_resumedInVain = false;
    }

    if (failure && needsNewList(*failure)) {
        m_mustList = true;
        m_skipCache = failure->status != 410;
        // During an outage, the outage stays the cause.
        if (!m_broken)
            report({Fault::HttpError,
                    "the watch could not resume, so events are lost: " + failure->detail,
                    {},
                    failure->status},
                   m_lastSignOfLife);
        m_retry.start(toTimeout(std::exchange(m_resumedInVain, true) ? m_backoff.next() : 0s));
    } else if (!openedAt) {
        retryLater(failure.value_or(Failure{.detail = "connection closed"}), m_attemptStarted);
    } else if (failure && failure->fault == Fault::Timeout) {
        report({Fault::Timeout, "the watch went silent", failure->nextStep}, m_lastSignOfLife);
        attempt();
    } else if (failure && failure->fault != Fault::Unreachable) {
        retryLater(*failure, m_lastSignOfLife);
    } else if (!wasUseful && std::exchange(m_resumedInVain, true)) {
        retryLater({.detail = "the watch is closed as soon as it opens",
                    .nextStep = "A gateway before the API server may not pass watches on."},
                   m_attemptStarted);
    } else {
        // The heartbeat, or one of the drops that the server makes in a burst. Resuming at once loses nothing.
        // After a reset it is unknown how long the connection was dead, unless events came just before.
        const bool ranItsTime = !failure && now - *openedAt >= m_spec.heartbeat - longestPause;
        if (ranItsTime && !m_broken)
            m_listener.alive();
        if (failure && now - m_lastSignOfLife > longestPause)
            m_catchUpUntil = now + catchUpTime;
        if (!failure)
            m_lastSignOfLife = now;
        attempt();
    }
}

void ListWatch::report(Failure failure, Instant since)
{
    if (failure.status == 403)
        failure.nextStep = m_spec.rights;
    m_broken = true;
    m_listener.failed(failure, since);
}

void ListWatch::retryLater(const Failure& failure, Instant since)
{
    report(failure, since);
    m_retry.start(toTimeout(failure.retryAfter + m_backoff.next()));
}

void ListWatch::wake()
{
    m_channel.release();
    // After a suspend the socket is probably dead.
    m_channel.reset();
    m_openedAt.reset();
    m_broken = true;
    m_backoff.reset();
    attempt();
}

} // namespace leaseline::kube
