#include "model/feed/feed.h"

namespace leaseline::feed {

std::shared_ptr<const Timeline> Feed::snapshot() const
{
    return std::make_shared<const Timeline>(m_timeline);
}

void Feed::setMarks(const Marks& marks)
{
    m_marksWereSet = true;
    m_timeline.marks = History<Mark>(marks);
    emit changed();
}

void Feed::setZone(const QTimeZone& zone)
{
    m_zone = zone;
    m_timeline.clock.setZone(zone);
    emit changed();
}

void Feed::setTimeline(Timeline timeline)
{
    if (m_marksWereSet)
        timeline.marks = std::move(m_timeline.marks);
    timeline.clock.setZone(m_zone);
    m_timeline = std::move(timeline);
}

} // namespace leaseline::feed
