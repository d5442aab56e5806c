#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// All lanes over one time axis. The window and every exported picture draw with this.
class LaneStack {
public:
    struct Slot {
        LaneChoice choice;
        QString title;
        std::unique_ptr<Lane> lane;
        /// Where it was last painted, labels included.
        QRectF box;
    };

    static constexpr double axisHeight = 22;

    explicit LaneStack(const Arrangement& arrangement = {}) { arrange(arrangement); }
    /// For lanes that are in no arrangement.
    explicit LaneStack(std::vector<Slot> lanes)
        : m_slots(std::move(lanes))
    {
    }
    void arrange(const Arrangement& arrangement);

    static TimeAxis axisIn(const QRectF& box, Span range);
    double leastHeight(const Scene& scene) const;
    /// In a box lower than `leastHeight`, the lanes move up by `scroll`, and the flags and the time axis stay.
    void paint(QPainter& painter, const QRectF& box, const Scene& scene, const Theme& theme, double scroll = 0);

    // These describe what was last painted.
    const std::vector<Slot>& lanes() const { return m_slots; }
    /// Where lanes can be seen: below the flags, and above the time axis.
    const QRectF& lanesBox() const { return m_lanesBox; }
    /// Null if there is none.
    const Slot* laneAt(QPointF point) const;
    const Hotspot* hotspotAt(QPointF point) const;
    /// The legends and labels in title rows that the box would cut.
    std::vector<QRect> captionsUnder(const QRect& box) const;
    /// Draws a label on the time axis. A tick's label that it would partly cover is hidden altogether.
    void drawAxisTag(QPainter& painter, const Theme& theme, double x, const QString& text, const QColor& colour) const;

private:
    std::optional<report::View> m_view;
    std::vector<Slot> m_slots;
    QRectF m_lanesBox;
    std::vector<QRectF> m_timeLabels;
    std::vector<Hotspot> m_hotspots;
};

} // namespace leaseline::ui
