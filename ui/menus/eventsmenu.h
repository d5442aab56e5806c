#pragma once

#include "ui/window/dashboard.h"

#include <QMenu>

namespace leaseline::ui {

/// The menu that steps between events, and adds, edits and removes marks.
class EventsMenu : public QMenu {
public:
    EventsMenu(Dashboard& dashboard, Session& session, QWidget* parent);

    void refresh();
    QAction* addMark() const { return m_add; }

private:
    Dashboard& m_dashboard;
    QAction* m_add = nullptr;
    QList<QAction*> m_forMark;
};

} // namespace leaseline::ui
