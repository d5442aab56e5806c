#pragma once

#include "ui/window/dashboard.h"
#include "ui/window/exporter.h"

#include <QMenu>

namespace leaseline::ui {

/// Which lanes are shown, and how each one is. It also serves a right click on a lane.
class LanesMenu : public QMenu {
public:
    LanesMenu(Dashboard& dashboard, Preferences& preferences, Exporter& exporter, QWidget* parent);

private:
    void fill();
    void addChoices(QMenu& menu, const QString& id);
    void addSeries(QMenu& menu, const QString& id);
    void popUpFor(const QString& id, QPoint position);
    QAction* addChange(QMenu& menu, const QString& text, const std::function<void(Arrangement&)>& edit,
                       std::optional<bool> isChecked = {});

    Dashboard& m_dashboard;
    Preferences& m_preferences;
    Exporter& m_exporter;
};

} // namespace leaseline::ui
