#pragma once

#include "model/analysis/timeline.h"
#include "ui/panels/entrylist.h"

#include <QFrame>

namespace leaseline::ui {

/// The tabs beside the timeline: what has happened, and how each source stands.
class SidePanel : public QFrame {
public:
    explicit SidePanel(const Theme& theme, QWidget* parent = nullptr);

    void showTimeline(const analysis::Timeline& timeline);

private:
    EntryList* m_events;
    EntryList* m_sources;
};

} // namespace leaseline::ui
