#pragma once

#include "ui/timeline/interaction/viewrange.h"

#include <QMenu>

class QActionGroup;

namespace leaseline::ui {

class Dashboard;
class Preferences;

/// Adds the actions that zoom, pan and go back to an earlier view. `anchor` gives the time to zoom at, if there is one.
void addRangeActions(QMenu& menu, ViewRange& range, const std::function<std::optional<Instant>()>& anchor);

/// What is shown of the run, and in which colours and time zone.
class ViewMenu : public QMenu {
public:
    ViewMenu(Dashboard& dashboard, Preferences& preferences, QWidget* parent);

    void refresh();
    QAction* live() const { return m_live; }
    QList<QAction*> presets() const;

private:
    void addPresets();
    void addLooks();

    Dashboard& m_dashboard;
    Preferences& m_preferences;
    QAction* m_live;
    QActionGroup* m_presets;
    QAction* m_zoomToSelection = nullptr;
    /// These actions are disabled while there is no timeline.
    QList<QAction*> m_moves;
    QActionGroup* m_schemes;
    QActionGroup* m_zones;
};

} // namespace leaseline::ui
