#pragma once

#include "model/feed/filefeed.h"
#include "ui/compare/compareview.h"
#include "ui/latesttask.h"
#include "ui/preferences.h"
#include "ui/widgets/tables.h"
#include "ui/window/resultbanner.h"

#include <QMainWindow>

class QLabel;
class QToolButton;

namespace leaseline::ui {

/// Recordings, as they were when they were opened. It deletes itself when it is closed.
class CompareWindow : public QMainWindow {
public:
    /// The last is the run that is judged, and the others are the baseline.
    CompareWindow(const QStringList& paths, Preferences& preferences);

private:
    void createBody();
    void createActions();
    void feedChanged();
    void compare(const std::vector<report::Comparison::Run>& runs);
    void showComparison(const std::shared_ptr<const report::Comparison>& comparison);
    void showAligned(bool keepsRange);
    void measureRange();
    void showFigures(const report::Comparison& comparison, Span range);
    void askWhereToExport();

    Preferences& m_preferences;
    ViewRange m_range;
    /// Empty once all recordings have been read.
    std::vector<std::unique_ptr<feed::FileFeed>> m_feeds;
    LatestTask m_comparing;
    LatestTask m_measuring;
    /// Fires once the view has stopped moving.
    QTimer m_rest;
    std::optional<AlignedRuns> m_runs;
    ChartLayout m_layout = ChartLayout::Overlay;
    ResultBanner* m_banner;
    CompareView* m_view;
    QLabel* m_changes;
    SortedTable* m_table;
    QMenu* m_alignMenu = nullptr;
    QToolButton* m_alignButton = nullptr;
    /// They are disabled until there is a comparison.
    QList<QAction*> m_actions;
};

} // namespace leaseline::ui
