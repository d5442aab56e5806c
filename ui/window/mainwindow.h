#pragma once

#include "ui/window/exporter.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;

namespace leaseline::ui {

class EventsMenu;
class ImportDialog;
class StartPage;
class ToolBar;
class ViewMenu;

/// The start page or the dashboard, with the menus and the banners.
class MainWindow : public QMainWindow {
public:
    MainWindow(Session& session, Preferences& preferences);

protected:
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void createBody();
    void createMenus();
    void createFileMenu();
    void fillContextMenu();
    void sessionReplaced();
    void preferencesChanged();
    void refresh();
    void showStartPage(bool isWanted);
    void connectTo(const QString& context);
    /// This session, or that of a new window if this one is recording.
    Session& sessionToOpenIn();
    void compare();
    void askForImport();

    Session& m_session;
    Preferences& m_preferences;
    /// Runs only after a change, so an idle window costs nothing.
    QTimer m_repaint;
    bool m_wantsStartPage = false;

    Banner* m_clusterBanner;
    Banner* m_fileBanner;
    ResultBanner* m_resultBanner;
    QStackedWidget* m_pages;
    StartPage* m_startPage;
    Dashboard* m_dashboard;
    Exporter m_exporter;
    QLabel* m_status;
    ViewMenu* m_viewMenu = nullptr;
    EventsMenu* m_eventsMenu = nullptr;
    QMenu* m_contextMenu = nullptr;
    ToolBar* m_toolBar = nullptr;
    ImportDialog* m_importDialog = nullptr;
    QAction* m_backToRun = nullptr;
    QAction* m_chooseKubeconfig = nullptr;
    QList<QAction*> m_exports;
};

} // namespace leaseline::ui
