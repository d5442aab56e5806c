#pragma once

#include "model/report/status/events.h"
#include "ui/panels/figurespanel.h"
#include "ui/panels/whypanel.h"
#include "ui/timeline/interaction/viewrange.h"
#include "ui/widgets/entrylist.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QTabWidget;

namespace leaseline::ui {

class FailoverPanel;
class NodesPanel;

/// The tabs beside the timeline, with the details of one failover below them.
class SidePanel : public QFrame {
    Q_OBJECT

public:
    enum Tab { Why, Events, Figures, Pods, Leases, Nodes, Sources };

    SidePanel(const Theme& theme, const ViewRange& range);

    void showTimeline(std::shared_ptr<const Timeline> timeline);
    /// Null clears the panels that show them.
    void showAnswers(std::shared_ptr<const Answers> answers);
    /// The time whose Leases and nodes are shown. None means the timeline's end.
    void showMoment(std::optional<Instant> time);
    void forget();
    void showTab(Tab tab);
    /// Also gives it the keys.
    void focusTab(Tab tab);
    QStringList tabTitles() const;
    WhyPanel& why() const { return *m_why; }
    FiguresPanel& figures() const { return *m_figures; }

    /// Oldest first.
    const std::vector<report::Event>& events() const { return m_eventList; }
    /// The index of the selected event in `events`.
    std::optional<size_t> selectedEvent() const;
    /// Sends `eventChosen`.
    void chooseEvent(size_t index);
    void clearEvent() { m_events->selectionModel()->clear(); }

signals:
    void eventChosen(const leaseline::report::Event& event);
    void eventActivated(const leaseline::report::Event& event);
    void eventSelectionChanged();

private:
    void showPage();
    void showFailover();
    const report::Event& eventAt(int row) const { return m_eventList.at(m_eventList.size() - 1 - size_t(row)); }

    const ViewRange& m_viewRange;
    std::shared_ptr<const Timeline> m_timeline;
    std::optional<Instant> m_moment;
    std::vector<report::Event> m_eventList;
    /// Set while the rows change. The list then moves its selection by itself, which must not count as the user's
    /// choice.
    bool m_isUpdating = false;
    std::shared_ptr<const Answers> m_answers;
    /// Fires once the view has stopped moving.
    QTimer m_rest;
    QTabWidget* m_tabs;
    WhyPanel* m_why;
    EntryList* m_events;
    FiguresPanel* m_figures;
    EntryList* m_pods;
    EntryList* m_leases;
    NodesPanel* m_nodes;
    EntryList* m_sources;
    QLabel* m_when;
    FailoverPanel* m_failover;
};

} // namespace leaseline::ui
