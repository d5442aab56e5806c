#include "ui/timeline/paint/canvas.h"

#include "model/report/wording/wording.h"

namespace leaseline::ui {

namespace {

QString canonical(const Timeline& timeline, const QString& host)
{
    const auto* route = routeToHost(timeline.scheduler().routes, host);
    return route != nullptr ? route->name : host;
}

} // namespace

Canvas::Canvas(QPainter& target, const Theme& colours, const Scene& shown, TimeAxis timeAxis, double leftEdge,
               std::vector<Hotspot>& spots)
    : painter(target)
    , theme(colours)
    , scene(shown)
    , timeline(*shown.timeline)
    , axis(timeAxis)
    , ticks(shown.origin ? axis.ticksFrom(*shown.origin) : axis.ticks(timeline.clock))
    , left(leftEdge)
    , hotspots(spots)
{
    // Control-plane hosts get their colours in order of name, so that two runs on one cluster agree. Other holders
    // follow in order of appearance, so that a new one changes no existing colour.
    std::vector<std::pair<Instant, QString>> holders;
    for (const auto* each : {&shown, shown.beside}) {
        if (each == nullptr)
            continue;
        const auto& run = *each->timeline;
        for (const auto& [asked, health] : run.health) {
            if (asked.scrapedComponent() != nullptr && asked != Target::whole(asked.source))
                m_hosts << asked.name;
        }
        for (const auto& [name, series] : run.family(metric::nodeCpu).series)
            m_hosts << name;
        for (const auto& [name, lease] : run.leadership.leases) {
            for (const auto& term : lease.terms)
                holders.emplace_back(shown.beside != nullptr ? Instant() : term.span.from, canonical(run, term.host));
        }
    }
    m_hosts.sort();
    std::ranges::sort(holders);
    for (const auto& [since, host] : holders)
        m_hosts << host;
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

QString Canvas::hostLabel(const QString& host) const
{
    return m_hosts.contains(canonical(timeline, host)) ? shortHost(host, m_hosts) : host;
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

void Canvas::drawRowTitle(double middle, const QString& title) const
{
    drawLine(painter, {left, middle - 8, axis.left - left - 8, 16}, title, {uiFont(13, QFont::DemiBold), theme.text});
}

std::optional<Readout> gapReadout(const Health& health, const Timeline& timeline, Instant time)
{
    const auto* gap = health.gapAt(time);
    if (gap == nullptr)
        return std::nullopt;
    return Readout{.text = report::titleOf(gap->target) + " · " + report::labelOf(*gap) + ": "
                           + report::explanationOf(*gap, timeline),
                   .isGap = gap->cause != GapCause::NotExposed};
}

} // namespace leaseline::ui
