#pragma once

#include "model/report/wording/events.h"
#include "ui/panels/entrylist.h"
#include "ui/timeline/interaction/viewrange.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QTabWidget;

namespace leaseline::ui {

class FailoverPanel;
class NodesPanel;

/// The tabs beside the timeline, over the anatomy of a failover.
class SidePanel : public QFrame {
    Q_OBJECT

public:
    enum Tab { Events, Range, Leases, Nodes, Sources };

    SidePanel(const Theme& theme, const ViewRange& range);

    /// The timeline must live until the next call, or `forget`.
    void showTimeline(const Timeline& timeline);
    /// The time whose Leases and nodes are shown. None means the timeline's end.
    void showMoment(std::optional<Instant> time);
    void forget();
    void showTab(Tab tab);
    QStringList tabTitles() const;

    /// Oldest first.
    const std::vector<report::Event>& events() const { return m_eventList; }
    /// Its place in `events`.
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
    void showRange(bool isRested);
    void showFailover();
    const report::Event& eventAt(int row) const { return m_eventList.at(m_eventList.size() - 1 - size_t(row)); }

    const ViewRange& m_viewRange;
    const Timeline* m_timeline = nullptr;
    std::optional<Instant> m_moment;
    std::vector<report::Event> m_eventList;
    /// While the rows change, the list moves its selection by itself.
    bool m_isUpdating = false;
    /// What the Range panel has summed up, and whether that was a selection.
    std::optional<std::tuple<Span, bool, QString>> m_summed;
    bool m_isRangeStale = false;
    QTimer m_rest;
    QTabWidget* m_tabs;
    EntryList* m_events;
    EntryList* m_range;
    EntryList* m_leases;
    NodesPanel* m_nodes;
    EntryList* m_sources;
    QLabel* m_when;
    FailoverPanel* m_failover;
};

} // namespace leaseline::ui
