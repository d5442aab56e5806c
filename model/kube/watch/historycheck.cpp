#include "model/kube/watch/historycheck.h"

#include "model/kube/watch/listwatch.h"

namespace leaseline::kube {

namespace {

/// The resource version as the etcd revision that it is.
std::optional<quint64> revisionOf(const QString& resourceVersion)
{
    const quint64 revision = resourceVersion.toULongLong();
    return revision > 0 ? std::optional(revision) : std::nullopt;
}

} // namespace

HistoryCheck::HistoryCheck(Credentials& credentials, WatchGroup& group, const WatchSpec& spec, WatchListener& listener,
                           std::function<Place()> place)
    : m_group(group)
    , m_spec(spec)
    , m_listener(listener)
    , m_place(std::move(place))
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
    // The watch cache has come back to life, with whatever it held before.
    if (std::exchange(m_isStale, false) && std::exchange(m_sawVersionsFall, false))
        QTimer::singleShot(0, this, [this, time] { m_group.startOver(time); });
}

void HistoryCheck::streamOpened()
{
    if (m_isDue || m_place().isBroken)
        checkVersion();
}

void HistoryCheck::heartbeatEnded()
{
    if (!isLongAgo(m_lastCheck))
        return;
    m_lastCheck = m_clock.now();
    // A bookmark vouches for our version. It may still come from a watch cache that has lost etcd.
    isLongAgo(m_place().lastEvent) ? checkVersion() : checkLastObject();
}

void HistoryCheck::startOver(Instant since)
{
    m_channel.reset();
    m_lastObject.reset();
    m_lostSince = since;
    m_isStale = m_sawVersionsFall = m_isDue = false;
}

void HistoryCheck::goStale(const QString& detail, Instant since, bool sawVersionsFall)
{
    if (m_place().isBroken || std::exchange(m_isStale, true))
        return;
    m_sawVersionsFall = sawVersionsFall;
    m_listener.fellBehind({.detail = detail,
                           .nextStep = "The API server's watch cache is not following etcd. See the API server's log. "
                                       "After a restore of etcd, restart every API server."},
                          since);
}

bool HistoryCheck::isLongAgo(Instant time) const
{
    return m_clock.now() - time >= m_spec.heartbeat * 4 / 5;
}

void HistoryCheck::checkVersion()
{
    const auto ours = revisionOf(m_place().version);
    if (m_spec.versionPath.isEmpty() || !ours)
        return;
    const auto judge = [this, ours, hadBreak = m_isDue || m_place().isBroken](std::optional<quint64> theirs) {
        m_isDue = !theirs;
        if (!theirs || theirs >= ours) {
            if (theirs)
                m_lostSince.reset();
            checkLastObject();
            return;
        }
        const auto since = std::max(m_place().lastEvent, m_clock.now() - 2 * m_spec.heartbeat);
        if (!hadBreak && (m_lostSince || m_sawVersionsFall)) {
            m_group.goStale(std::min(since, m_lostSince.value_or(since)));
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
    if (!m_lastObject || m_isStale || !isLongAgo(m_lastObjectSeen))
        return;
    const auto known = *m_lastObject;
    const auto judge = [this, known](quint64 theirs) {
        if (m_lastObject != known || m_place().isBroken || m_isStale)
            return;
        if (theirs < known.revision)
            m_group.versionsFell(m_lastObjectSeen);
        goStale("the watch says nothing, though " + known.name + " has changed", m_lastObjectSeen,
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
        // A busy watch never checks, so no connection is kept for it.
        m_channel.reset();
        JsonParser parser;
        const auto body = parser.parse(response ? response->body : QByteArray());
        answered(body ? revisionOf((*body)["metadata"]["resourceVersion"].text()) : std::nullopt);
    });
}

} // namespace leaseline::kube
