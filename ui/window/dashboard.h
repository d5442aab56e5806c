#pragma once

#include "ui/panels/sidepanel.h"
#include "ui/preferences.h"
#include "ui/session.h"
#include "ui/timeline/interaction/gestures.h"

class QSplitter;

namespace leaseline::ui {

class MarkEditor;
class TileRow;

/// The tiles, the timeline and the side panel of one session, kept in step.
class Dashboard : public QWidget {
    Q_OBJECT

public:
    Dashboard(Session& session, Preferences& preferences);
    ~Dashboard() override;

    /// Shows the session as it is now.
    void refresh();
    /// Lets go of the session's old timeline, and of every place in it.
    void reset();
    /// Null while there is nothing to show.
    const Timeline* timeline() const { return m_view->timeline(); }

    ViewRange& range() { return m_range; }
    TimelineView& view() const { return *m_view; }
    SidePanel& side() const { return *m_side; }
    Gestures& gestures() const { return *m_gestures; }
    QSplitter& splitter() const { return *m_splitter; }

    void goLive();
    void clearSelection();
    /// To the next event for 1, and the one before for -1.
    void stepEvent(int direction);
    /// At the present while that is followed, else at the cursor.
    void addMark();
    /// The one that is selected among the events.
    std::optional<Mark> selectedMark() const;
    void editMark(const Mark& mark);

private:
    void goTo(const report::Event& event);
    void chooseFlag(const Hotspot& flag);

    Session& m_session;
    Preferences& m_preferences;
    ViewRange m_range;
    MarkEditor* m_markEditor;
    TileRow* m_tiles;
    TimelineView* m_view;
    Gestures* m_gestures;
    SidePanel* m_side;
    QSplitter* m_splitter;
};

} // namespace leaseline::ui
