#include "model/collect/watch/sheddingwatch.h"

#include <QRegularExpression>

namespace leaseline::collect {

namespace {

/// Only a plain name can stand in a field selector as it is.
QString selectable(QString schedulerName)
{
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z0-9._-]+"));
    return plain.match(schedulerName).hasMatch() ? std::move(schedulerName) : QStringLiteral("default-scheduler");
}

kube::WatchSpec withoutPodsOf(const QString& schedulerName, kube::WatchSpec spec)
{
    spec.fieldSelector += ",spec.schedulerName!=" + schedulerName;
    return spec;
}

} // namespace

SheddingWatch::SheddingWatch(const Context& context, kube::ListWatch& main, kube::WatchListener& pods,
                             kube::WatchSpec spec, QString schedulerName, double carried)
    : m_clock(context.clock)
    , m_main(main)
    , m_pods(pods)
    , m_schedulerName(selectable(std::move(schedulerName)))
    , m_carried(carried)
    , m_others(context.credentials, context.watches, withoutPodsOf(m_schedulerName, std::move(spec)), *this)
    , m_countedSince(m_clock.now())
    , m_lastBusy(m_countedSince)
{
    m_main.reshape({"spec.schedulerName=" + m_schedulerName, true});
    m_others.startBeside(m_main);
}

bool SheddingWatch::isNeedless(Instant now)
{
    if (std::exchange(m_rows, 0) > m_carried / 2 * toSeconds(now - std::exchange(m_countedSince, now)) + 1)
        m_lastBusy = now;
    return now - m_lastBusy > 30s;
}

void SheddingWatch::changed(Change change, const kube::Json& object, bool replayed)
{
    // The two watches can become one again only where both have seen the same, so that no event is lost or repeated.
    m_lastBusy = m_clock.now();
    m_pods.changed(change, object, replayed);
}

void SheddingWatch::alive(std::optional<Duration> lateness)
{
    if (std::exchange(m_hasFailed, false) && !m_main.isBroken())
        m_pods.alive(lateness);
}

void SheddingWatch::failed(const kube::Failure& failure, Instant since)
{
    m_hasFailed = true;
    m_lastBusy = m_clock.now();
    m_pods.failed(failure, since);
}

} // namespace leaseline::collect
