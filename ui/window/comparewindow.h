#pragma once

#include "model/feed/filefeed.h"
#include "ui/latesttask.h"
#include "ui/preferences.h"
#include "ui/window/compareview.h"
#include "ui/window/resultbanner.h"

#include <QMainWindow>

class QActionGroup;

namespace leaseline::ui {

/// Two recordings, as they were when they were opened. It deletes itself when it is closed.
class CompareWindow : public QMainWindow {
public:
    CompareWindow(const std::array<QString, 2>& paths, Preferences& preferences);

private:
    void createActions();
    void feedChanged();
    void showComparison(const std::shared_ptr<const report::Comparison>& comparison);
    void align(Alignment alignment);
    void askWhereToExport();

    Preferences& m_preferences;
    ViewRange m_range;
    /// Null once both recordings have been read.
    std::array<std::unique_ptr<feed::FileFeed>, 2> m_feeds;
    LatestTask m_comparing;
    std::shared_ptr<const report::Comparison> m_comparison;
    Alignment m_alignment = Alignment::Start;
    ResultBanner* m_banner;
    CompareView* m_view;
    QActionGroup* m_alignments;
    QActionGroup* m_exports;
};

} // namespace leaseline::ui
