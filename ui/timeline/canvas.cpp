#include "ui/timeline/canvas.h"

namespace leaseline::ui {

namespace {

QString canonical(const analysis::Timeline& timeline, const QString& host)
{
    const auto* route = routeToHost(timeline.routes, host);
    return route != nullptr ? route->name : host;
}

} // namespace

Canvas::Canvas(QPainter& target, const Theme& colours, const analysis::Timeline& data, TimeAxis timeAxis,
               double leftEdge)
    : painter(target)
    , theme(colours)
    , timeline(data)
    , axis(timeAxis)
    , ticks(axis.ticks(data.clock))
    , left(leftEdge)
{
    // The control plane goes by name, so that two runs on one cluster agree. Other holders follow.
    for (const auto& [each, health] : timeline.health) {
        if (each.source == Source::Scheduler && each != Target::anyScheduler())
            m_hosts << each.name;
    }
    for (const auto& [name, series] : timeline.family(analysis::Metric::NodeCpu).series)
        m_hosts << name;
    m_hosts.sort();
    for (const auto& [name, lease] : timeline.leases) {
        for (const auto& term : lease.terms)
            m_hosts << canonical(timeline, term.host);
    }
    m_hosts.removeDuplicates();
}

std::optional<QRectF> Canvas::boxOf(Span span, double top, double height, double thinnest) const
{
    const Instant from = std::max(span.from, axis.range.from);
    const Instant to = std::min({span.to, axis.range.to, timeline.end});
    if (from >= to)
        return std::nullopt;
    const double width = std::max(axis.x(to) - axis.x(from), thinnest);
    return QRectF(std::min(axis.x(from), axis.right - width), top, width, height);
}

QColor Canvas::hostColour(const QString& host) const
{
    return theme.hostColour(std::max<qsizetype>(0, m_hosts.indexOf(canonical(timeline, host))));
}

double Canvas::drawTitle(double top, const QString& title) const
{
    const auto font = uiFont(13, QFont::DemiBold);
    drawLine(painter, {left, top, axis.right - left, titleHeight - 4}, title, {font, theme.text});
    return left + widthOf(title, font);
}

void Canvas::drawRowLabel(double middle, const QString& label, int pixels) const
{
    drawLine(painter, {left, middle - 8, axis.left - left - 8, 16}, label, {uiFont(pixels), theme.muted},
             Qt::AlignRight, Qt::ElideMiddle);
}

} // namespace leaseline::ui
