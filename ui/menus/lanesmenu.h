#pragma once

#include "ui/window/dashboard.h"
#include "ui/window/exporter.h"

#include <QMenu>

namespace leaseline::ui {

/// The menu that chooses which lanes are shown and how. It also provides each lane's context menu.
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
