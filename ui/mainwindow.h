#pragma once

#include "ui/session.h"
#include "ui/theme.h"

#include <QMainWindow>

class QActionGroup;
class QLabel;
class QToolButton;

namespace leaseline::ui {

class Banner;
class SidePanel;
class TileRow;
class TimelineView;

class MainWindow : public QMainWindow {
public:
    MainWindow(Session& session, const Theme& theme);

protected:
    void changeEvent(QEvent* event) override;

private:
    void createBody();
    void createMenus();
    void createToolBar();
    void fillContextMenu();

    void createLanesMenu(QMenu& menu);
    void chooseLanes();

    void sessionReplaced();
    void refresh();
    Span shownRange() const;

    void chooseRecording();
    QImage picture() const;
    QString suggestedPicturePath() const;
    void savePictureTo(const QString& path);
    void savePictureAs();
    void copyPicture();
    void announce(Level level, const QString& text);

    Session& m_session;
    const Theme& m_theme;
    /// Runs only after a change, so an idle window costs nothing.
    QTimer m_repaint;
    QTimer m_announcement;

    Banner* m_clusterBanner;
    Banner* m_fileBanner;
    Banner* m_resultBanner;
    TileRow* m_tiles;
    TimelineView* m_view;
    SidePanel* m_side;
    QLabel* m_status;
    QLabel* m_liveBadge;
    QToolButton* m_contextButton;
    QMenu* m_contextMenu = nullptr;
    QActionGroup* m_ranges;
    QActionGroup* m_laneActions;
    QStringList m_optionalLanes;
    QActionGroup* m_pictureActions;
    QAction* m_save = nullptr;
    QAction* m_copy = nullptr;
};

} // namespace leaseline::ui
