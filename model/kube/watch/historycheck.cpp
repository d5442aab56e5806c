#include "model/kube/watch/historycheck.h"

#include "model/kube/watch/listwatch.h"

namespace leaseline::kube {

namespace {

/// With etcd as the storage, a resource version is an etcd revision, so two of them can be compared.
std::optional<quint64> revisionOf(const QString& resourceVersion)
{
    const quint64 revision = resourceVersion.toULongLong();
    return revision > 0 ? std::optional(revision) : std::nullopt;
}

} // namespace

HistoryCheck::HistoryCheck(Credentials& credentials, WatchGroup& group, const WatchSpec& spec, WatchListener& listener,
                           std::function<WatchPosition()> position)
    : m_group(group)
    , m_spec(spec)
    , m_listener(listener)
    , m_position(std::move(position))
    , m_clock(credentials.clock())
    , m_channel(credentials)
{
}

void HistoryCheck::noteObject(const Json& object)
{
    if (!m_spec.readsLastObject)
        return;
    const auto metadata = object["metadata"];
    m_lastObjectSeen = m_clock.now();
    if (const auto revision = revisionOf(metadata["resourceVersion"].text());
        revision && (!m_lastObject || *revision > m_lastObject->revision))
        m_lastObject = {metadata["name"].text(), *revision};
}

void HistoryCheck::noteEvent(Instant time)
{
    // The watch cache follows etcd again, but may still hold objects from the lost history. So every watch lists again.
    if (std::exchange(m_isStale, false) && std::exchange(m_sawVersionsFall, false))
        QTimer::singleShot(0, this, [this, time] { m_group.startOver(time); });
}

void HistoryCheck::streamOpened()
{
    if (m_needsVersionCheck || m_position().isBroken)
        checkVersion();
}

void HistoryCheck::heartbeatEnded()
{
    if (!isAHeartbeatAgo(m_lastCheck))
        return;
    m_lastCheck = m_clock.now();
    // A recent event or bookmark confirms our version. But a watch cache that has lost etcd still sends bookmarks, so
    // the last object is checked in that case.
    isAHeartbeatAgo(m_position().lastEvent) ? checkVersion() : checkLastObject();
}

void HistoryCheck::startOver(Instant since)
{
    m_channel.reset();
    m_lastObject.reset();
    m_lostSince = since;
    m_isStale = m_sawVersionsFall = m_needsVersionCheck = false;
}

void HistoryCheck::markStale(const QString& detail, Instant since, bool sawVersionsFall)
{
    if (m_position().isBroken || std::exchange(m_isStale, true))
        return;
    m_sawVersionsFall = sawVersionsFall;
    m_listener.fellBehind({.detail = detail,
                           .nextStep = "The API server's watch cache is not following etcd. See the API server's log. "
                                       "After a restore of etcd, restart every API server."},
                          since);
}

bool HistoryCheck::isAHeartbeatAgo(Instant time) const
{
    return m_clock.now() - time >= m_spec.heartbeat * 4 / 5;
}

void HistoryCheck::checkVersion()
{
    const auto ours = revisionOf(m_position().version);
    if (m_spec.versionPath.isEmpty() || !ours)
        return;
    const auto judge = [this, ours,
                        hadBreak = m_needsVersionCheck || m_position().isBroken](std::optional<quint64> theirs) {
        m_needsVersionCheck = !theirs;
        if (!theirs || theirs >= ours) {
            if (theirs)
                m_lostSince.reset();
            checkLastObject();
            return;
        }
        const auto since = std::max(m_position().lastEvent, m_clock.now() - 2 * m_spec.heartbeat);
        if (!hadBreak && (m_lostSince || m_sawVersionsFall)) {
            m_group.markStale(std::min(since, m_lostSince.value_or(since)));
            return;
        }
        m_group.versionsFell(since);
        m_group.startOver(since);
    };
    // With no resourceVersion, the answer is at least as new as anything that was seen before it was asked for.
    readVersion(m_spec.versionPath + "?fieldSelector=metadata.name%3Dleaseline-version-check", judge);
}

void HistoryCheck::checkLastObject()
{
    if (!m_lastObject || m_isStale || !isAHeartbeatAgo(m_lastObjectSeen))
        return;
    const auto known = *m_lastObject;
    const auto judge = [this, known](quint64 theirs) {
        if (m_lastObject != known || m_position().isBroken || m_isStale)
            return;
        if (theirs < known.revision)
            m_group.versionsFell(m_lastObjectSeen);
        markStale("the watch says nothing, though " + known.name + " has changed", m_lastObjectSeen,
                  theirs < known.revision);
    };
    readVersion(m_spec.path + '/' + QUrl::toPercentEncoding(known.name), [=, this](auto theirs) {
        // The event for a change may still be on its way.
        if (theirs && *theirs != known.revision)
            QTimer::singleShot(toTimeout(2 * ListWatch::longestPause), this, [=] { judge(*theirs); });
    });
}

void HistoryCheck::readVersion(const QString& target, std::function<void(std::optional<quint64>)> answered)
{
    m_channel.fetch({target}, [this, answered = std::move(answered)](const Result<Response, Failure>& response) {
        // Checks are rare, and a busy watch needs none, so the connection is not kept open.
        m_channel.reset();
        JsonParser parser;
        const auto body = parser.parse(response ? response->body : QByteArray());
        answered(body ? revisionOf((*body)["metadata"]["resourceVersion"].text()) : std::nullopt);
    });
}

} // namespace leaseline::kube
