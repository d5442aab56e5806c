#include "ui/menus/eventsmenu.h"

namespace leaseline::ui {

EventsMenu::EventsMenu(Dashboard& dashboard, Session& session, QWidget* parent)
    : QMenu("&Events", parent)
    , m_dashboard(dashboard)
{
    addAction("&Next event", Qt::Key_N, this, [&] { dashboard.stepEvent(1); });
    addAction("&Previous event", Qt::Key_P, this, [&] { dashboard.stepEvent(-1); });
    addSeparator();
    m_add = addAction("Add &mark", Qt::Key_M, this, [&] { dashboard.addMark(); });
    addAction("Start a p&hase", Qt::SHIFT | Qt::Key_M, this, [&] { dashboard.addMark(true); });
    m_forMark << addAction("&Edit the selected mark", Qt::Key_F2, this, [&] {
        if (const auto mark = dashboard.selectedMark())
            dashboard.editMark(*mark);
    }) << addAction("&Remove the selected mark", QKeySequence::Delete, this, [&] {
        if (const auto mark = dashboard.selectedMark())
            session.putMark({mark->id, mark->time, {}});
    });
    connect(&dashboard.side(), &SidePanel::eventSelectionChanged, this, &EventsMenu::refresh);
    connect(&dashboard.view(), &TimelineView::cursorMoved, this, &EventsMenu::refresh);
}

void EventsMenu::refresh()
{
    const bool isInSight = m_dashboard.timeline() != nullptr && !m_dashboard.isHidden();
    for (auto* action : actions())
        action->setEnabled(isInSight && (!m_forMark.contains(action) || m_dashboard.selectedMark()));
}

} // namespace leaseline::ui
