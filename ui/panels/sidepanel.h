#pragma once

#include "model/analysis/timeline.h"
#include "ui/panels/entrylist.h"

#include <QFrame>

class QLabel;
class QTabWidget;

namespace leaseline::ui {

class FailoverPanel;
class NodesPanel;

/// The tabs beside the timeline, over the anatomy of a failover.
class SidePanel : public QFrame {
public:
    explicit SidePanel(const Theme& theme, QWidget* parent = nullptr);

    /// The timeline must live until the next call, or `forget`.
    void showTimeline(const analysis::Timeline& timeline);
    /// The time whose Leases and nodes are shown. None means the timeline's end.
    void showMoment(std::optional<Instant> time);
    void forget();

private:
    void showFailover();

    const analysis::Timeline* m_timeline = nullptr;
    std::optional<Instant> m_moment;
    QTabWidget* m_tabs;
    EntryList* m_events;
    EntryList* m_leases;
    NodesPanel* m_nodes;
    EntryList* m_sources;
    QLabel* m_when;
    FailoverPanel* m_failover;
};

} // namespace leaseline::ui
