#include "model/feed/feed.h"

namespace leaseline::feed {

void Feed::add(std::span<const Observation> observations)
{
    for (const auto& observation : observations)
        m_analyzer->add(observation);
    emit changed();
}

void Feed::adopt(std::shared_ptr<analysis::Analyzer> analyzer)
{
    m_analyzer = std::move(analyzer);
    setZone(m_zone);
}

void Feed::setMarks(const Marks& marks)
{
    m_analyzer->setMarks(marks);
    emit changed();
}

void Feed::setZone(const QTimeZone& zone)
{
    m_zone = zone;
    m_analyzer->setZone(zone);
    emit changed();
}

void Feed::deliver(std::function<void()> work)
{
    QMetaObject::invokeMethod(this, std::move(work), Qt::QueuedConnection);
}

void Feed::setProblem(const QString& problem)
{
    if (std::exchange(m_problem, problem) != problem)
        emit changed();
}

} // namespace leaseline::feed
