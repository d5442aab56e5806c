#pragma once

#include "ui/menus/eventsmenu.h"
#include "ui/menus/viewmenu.h"

#include <QToolBar>

class QLabel;
class QToolButton;

namespace leaseline::ui {

/// The cluster, whether the view is live, and the actions that a load test needs most.
class ToolBar : public QToolBar {
public:
    struct Parts {
        QMenu* contexts = nullptr;
        ViewMenu* view = nullptr;
        QMenu* lanes = nullptr;
        QAction* addMark = nullptr;
        QList<QAction*> exports;
    };

    ToolBar(const Session& session, Dashboard& dashboard, const Parts& parts);

    void refresh();

private:
    QToolButton* addMenuButton(const QString& name, QMenu* menu);

    const Session& m_session;
    Dashboard& m_dashboard;
    QAction* m_live;
    QToolButton* m_context;

    QLabel* m_kind;
};

} // namespace leaseline::ui
