#pragma once

#include "ui/panels/sidepanel.h"
#include "ui/preferences.h"
#include "ui/session.h"
#include "ui/timeline/interaction/gestures.h"

class QSplitter;

namespace leaseline::ui {

class MarkEditor;
class TileRow;
class ViewBar;

/// The tiles, the timeline and the side panel of one session, kept in step.
class Dashboard : public QWidget {
    Q_OBJECT

public:
    Dashboard(Session& session, Preferences& preferences);
    ~Dashboard() override;

    /// Shows the session as it is now.
    void refresh();
    /// The user's arrangement of the view that is shown, with the lanes of this run's `--metric` flags.
    Arrangement lanes() const;
    /// Stores them as the choice for their view.
    void keepLanes(const Arrangement& lanes);
    void showView(report::View view);
    /// Forgets the session's old timeline, with the range, the selection and the cursor in it.
    void reset();
    /// The snapshot that the last `refresh` showed, or null while there is nothing to show.
    std::shared_ptr<const Timeline> timeline() const { return m_view->timeline(); }

    ViewRange& range() { return m_range; }
    TimelineView& view() const { return *m_view; }
    SidePanel& side() const { return *m_side; }
    Gestures& gestures() const { return *m_gestures; }
    QSplitter& splitter() const { return *m_splitter; }

    void goLive();
    void clearSelection();
    /// Selects the next event for 1, and the previous one for -1.
    void stepEvent(int direction);
    /// The mark goes at the present if the view is following a live run, and otherwise at the cursor.
    void addMark(bool startsPhase = false);
    /// The mark that is selected in the list of events, if any.
    std::optional<Mark> selectedMark() const;
    void editMark(const Mark& mark);

private:
    void showTiles();
    void showAnswers();
    void zoomTo(Span span);
    void goTo(const report::Event& event);
    void chooseFlag(const Hotspot& flag);

    Session& m_session;
    Preferences& m_preferences;
    std::vector<MetricRequest> m_requests;
    ViewRange m_range;
    Answerer m_answerer{m_range};
    MarkEditor* m_markEditor;
    TileRow* m_tiles;
    ViewBar* m_views;
    TimelineView* m_view;
    Gestures* m_gestures;
    SidePanel* m_side;
    QSplitter* m_splitter;
};

} // namespace leaseline::ui
