#pragma once

#include "model/report/status/happenings.h"
#include "model/timeline/timeline.h"
#include "ui/drawing.h"
#include "ui/theme.h"
#include "ui/timeline/lanes/arrangement.h"
#include "ui/timeline/paint/axes.h"

#include <QPainter>

namespace leaseline::ui {

/// What a stack of lanes shows.
struct Scene {
    const Timeline* timeline = nullptr;
    Span range;
    /// Times are labelled as offsets from this, and not as times of day.
    std::optional<Instant> origin;
    /// The run that it is compared with. The two share scales, heights and the hosts' colours.
    const Scene* beside = nullptr;
    /// Whether this is an exported picture. That is drawn once and at any scale, so it reserves no room for what lies
    /// outside its range, and uses none of the screen's pixel-level short cuts.
    bool isPage = false;
    /// Null while they are not known.
    const report::Happenings* happenings = nullptr;
    /// Whether changes of leader get a row of numbered flags.
    bool hasFlags = true;
};

/// A part of a stack of lanes that answers to the mouse, or that the crosshair's values may stand over.
struct Hotspot {
    enum class Kind { Legend, Change, Mark, Happening, GapLabel };

    Kind kind = Kind::Legend;
    QRectF box;
    /// A legend's text, or all that a flag has to say.
    QString text;
    /// A change's place in the timeline, a mark's id, or a place among the scene's happenings.
    qint64 number = 0;
};

/// What every lane needs to draw itself, on screen or on a page.
class Canvas {
public:
    Canvas(QPainter& target, const Theme& colours, const Scene& shown, TimeAxis timeAxis, double leftEdge,
           std::vector<Hotspot>& spots);

    QPainter& painter;
    const Theme& theme;
    const Scene& scene;
    const Timeline& timeline;
    const TimeAxis axis;
    const std::vector<TimeAxis::Tick> ticks;
    /// Where titles start. Labels stand between here and the axis.
    const double left;
    std::vector<Hotspot>& hotspots;

    /// The part of the span that is shown and has happened, at least `thinnest` pixels wide.
    std::optional<QRectF> boxOf(Span span, double top, double height, double thinnest = 1.5) const;
    /// Calls `visit` with each item that is in view, and its box. The items must be in time order. Of several within
    /// one pixel only the first is visited, so the work is bounded by the width.
    template <typename Items, typename SpanOf, typename Visit>
    void forEachBox(const Items& items, SpanOf spanOf, double top, double height, double thinnest, Visit visit) const
    {
        const auto endOf = [&](const auto& item) { return std::invoke(spanOf, item).to; };
        auto item = std::ranges::upper_bound(items, axis.range.from, {}, endOf);
        while (item != items.end() && std::invoke(spanOf, *item).from < axis.range.to) {
            const auto box = boxOf(std::invoke(spanOf, *item), top, height, thinnest);
            if (box)
                visit(*item, *box);
            item = box ? std::ranges::upper_bound(item + 1, items.end(), axis.timeAt(box->right() + 0.5), {}, endOf)
                       : item + 1;
        }
    }
    /// A host has one colour in every lane.
    QColor hostColour(const QString& host) const;
    /// A host's name for a tight place. Any other text comes back as it is.
    QString hostLabel(const QString& host) const;
    /// Returns where the title ends.
    double drawTitle(double top, const QString& title) const;
    void drawRowLabel(double middle, const QString& label, int pixels = 12) const;
    /// For a lane that is a single row.
    void drawRowTitle(double middle, const QString& title) const;

    static constexpr double titleHeight = 22;

private:
    QStringList m_hosts;
};

/// One thing that a lane says about the moment under the crosshair.
struct Readout {
    QString text;
    /// For a line: its colour, and where its point is drawn.
    QColor colour;
    std::optional<QPointF> point;
    bool isGap = false;
};

/// `cp-1 unreachable: connection refused`, if the target has a gap at that time.
std::optional<Readout> gapReadout(const Health& health, const Timeline& timeline, Instant time);

/// One row of the timeline.
class Lane {
public:
    Lane() = default;
    virtual ~Lane() = default;
    Q_DISABLE_COPY_MOVE(Lane)

    struct Room {
        double leastHeight = 0;
        /// Its share of the height that is left over.
        double stretch = 0;
    };

    virtual Room room(const Scene& scene) const = 0;
    virtual void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) = 0;
    /// The values under the crosshair, for the lane as it was last painted.
    virtual std::vector<Readout> readAt(const Timeline& /*timeline*/, Instant /*time*/) const { return {}; }
};

} // namespace leaseline::ui
