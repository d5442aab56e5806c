#include "ui/timeline/leadershiplane.h"

#include "model/analysis/wording.h"
#include "model/base/text.h"
#include "ui/timeline/gapmarks.h"

#include <cmath>

namespace leaseline::ui {

namespace {

using analysis::LeadershipChange;
using analysis::LeaseTrack;
using analysis::Timeline;

constexpr double flagHeight = 19;
constexpr double rowHeight = 23;
constexpr double bandHeight = 20;
constexpr size_t mostRows = 8;

/// The scheduler's first, then the controller manager's, then those that the user named or that changed hands.
std::vector<const LeaseTrack*> otherLeases(const Timeline& timeline)
{
    std::vector<const LeaseTrack*> leases;
    for (const auto& [name, lease] : timeline.leases) {
        if (&lease != timeline.schedulerLease())
            leases.push_back(&lease);
    }
    std::ranges::stable_sort(leases, std::greater(), [](const LeaseTrack* lease) {
        return std::tuple(lease->name == u"kube-system/kube-controller-manager", lease->watch == lease->name,
                          lease->terms.size() > 1);
    });
    return leases;
}

QColor colourOf(const Canvas& canvas, const LeadershipChange& change)
{
    return isSchedulerLease(change.lease) ? canvas.theme.red : canvas.theme.muted;
}

QStringList flagTexts(const LeadershipChange& change, size_t number)
{
    const auto head = QString::number(number);
    const QString lease = isSchedulerLease(change.lease) ? QString() : analysis::shortLeaseName(change.lease) + ": ";
    const QString length = change.leaderless ? " · " + formatDuration(*change.leaderless) : QString(" · unobserved");
    return {head + " · " + lease + change.from + " → " + change.to + length, head + " → " + change.to + length,
            head + length, head};
}

/// Each flag says as much as fits before the next. One with no room at all leaves only its line.
void drawFlags(const Canvas& canvas, double top, double leftLimit)
{
    const auto font = uiFont(12, QFont::DemiBold);
    const auto& changes = canvas.timeline.changes;
    for (size_t index = 0; index < changes.size(); ++index) {
        const auto& change = changes[index];
        if (!canvas.axis.range.contains(change.at))
            continue;
        const double x = canvas.axis.x(change.at);
        const double next = index + 1 < changes.size() ? canvas.axis.x(changes[index + 1].at) - 4 : canvas.axis.right;
        const double rightLimit = std::max(x + 1, std::min(next, canvas.axis.right));
        if (x < leftLimit)
            continue;
        for (const auto& text : flagTexts(change, index + 1)) {
            const double width = widthOf(text, font) + 12;
            const double left = std::min(x - 0.5, rightLimit - width);
            if (left < leftLimit || width > 420)
                continue;
            const QRectF box(left, top, width, flagHeight);
            fillRounded(canvas.painter, box, colourOf(canvas, change), 3);
            drawLine(canvas.painter, box, text, {font, canvas.theme.onColour}, Qt::AlignHCenter);
            leftLimit = box.right() + 3;
            break;
        }
    }
}

void drawTerm(const Canvas& canvas, Span span, double top, const QString& host, const QString& remark, bool confirmed)
{
    const auto box = canvas.boxOf(span, top, bandHeight, 1);
    if (!box)
        return;
    fillRounded(canvas.painter, *box, withAlpha(canvas.hostColour(host), confirmed ? 1 : 0.35F), 3);
    if (box->width() > 34)
        drawLine(canvas.painter, box->adjusted(7, 0, -3, 0), host + remark,
                 {uiFont(12, QFont::DemiBold), confirmed ? canvas.theme.onColour : canvas.theme.text}, Qt::AlignLeft,
                 Qt::ElideMiddle);
}

/// A band is drawn only where we could see its Lease.
void drawBlindness(const Canvas& canvas, const analysis::Health& watch, double top)
{
    GapMarks marks(canvas, {canvas.axis.left, top, canvas.axis.right - canvas.axis.left, bandHeight});
    marks.addGaps(canvas.timeline.healthOf(Source::Recorder));
    marks.addGaps(watch);
    marks.drawLabels();
}

std::vector<Span> seenParts(const analysis::Health& watch, Span span)
{
    std::vector<Span> parts;
    for (const auto& good : watch.good()) {
        if (good.overlap(span) > 0s)
            parts.push_back({std::max(good.from, span.from), std::min(good.to, span.to)});
    }
    return parts;
}

void drawLease(const Canvas& canvas, const LeaseTrack& lease, double top)
{
    const auto& watch = canvas.timeline.healthOf({Source::Leases, lease.watch});
    for (const auto& term : lease.terms) {
        const bool unconfirmed = term.span.isOpen() && lease.state == LeaseTrack::State::Unconfirmed;
        for (const auto& part : seenParts(watch, term.span))
            drawTerm(canvas, part, top, term.host, unconfirmed ? " (unconfirmed)" : "", !unconfirmed);
    }
    const auto font = uiFont(12, QFont::DemiBold);
    for (const auto& span : lease.leaderless) {
        for (const auto& part : seenParts(watch, span)) {
            const auto box = canvas.boxOf(part, top, bandHeight);
            if (!box)
                continue;
            canvas.painter.fillRect(*box, withAlpha(canvas.theme.red, box->width() < 8 ? 0.8F : 0.12F));
            if (widthOf("no leader", font) <= box->width())
                drawLine(canvas.painter, *box, "no leader", {font, canvas.theme.red}, Qt::AlignHCenter);
        }
    }
    drawBlindness(canvas, watch, top);
}

void drawSchedulerWithoutLease(const Canvas& canvas, double top)
{
    const auto& timeline = canvas.timeline;
    const auto& watch = timeline.healthOf(Source::Leases);
    for (const auto& part : watch.good()) {
        if (timeline.routes.size() == 1)
            drawTerm(canvas, part, top, timeline.routes.front().name, " (the only scheduler; no Lease)", true);
        else if (const auto box = canvas.boxOf(part, top, bandHeight))
            drawLine(canvas.painter, *box, "the scheduler has no Lease", {uiFont(11), canvas.theme.muted},
                     Qt::AlignHCenter);
    }
    drawBlindness(canvas, watch, top);
}

} // namespace

double LeadershipLane::leastHeight(const Timeline& timeline) const
{
    return Canvas::titleHeight + rowHeight * double(std::min(1 + otherLeases(timeline).size(), mostRows)) + 4;
}

void LeadershipLane::paint(const Canvas& canvas, double top, double /*height*/)
{
    drawFlags(canvas, top, canvas.drawTitle(top, "Leadership") + 8);
    top += Canvas::titleHeight;
    canvas.drawRowLabel(top + bandHeight / 2, "scheduler");
    if (const auto* lease = canvas.timeline.schedulerLease())
        drawLease(canvas, *lease, top);
    else
        drawSchedulerWithoutLease(canvas, top);

    const auto others = otherLeases(canvas.timeline);
    const size_t shown = others.size() < mostRows ? others.size() : mostRows - 2;
    for (size_t index = 0; index < shown; ++index) {
        top += rowHeight;
        canvas.drawRowLabel(top + bandHeight / 2, analysis::shortLeaseName(others[index]->name));
        drawLease(canvas, *others[index], top);
    }
    if (shown < others.size())
        drawLine(canvas.painter, {canvas.axis.left, top + rowHeight, canvas.axis.right - canvas.axis.left, bandHeight},
                 counted(qint64(others.size() - shown), "more Lease") + ", whose changes are flagged above",
                 {uiFont(11), canvas.theme.muted});
}

void shadeLeaderless(const Canvas& canvas, double top, double bottom)
{
    const auto* lease = canvas.timeline.schedulerLease();
    if (lease == nullptr)
        return;
    for (const auto& span : lease->leaderless) {
        for (const auto& part : seenParts(canvas.timeline.healthOf(Source::Leases), span)) {
            if (const auto box = canvas.boxOf(part, top, bottom - top))
                canvas.painter.fillRect(*box, withAlpha(canvas.theme.red, 0.08F));
        }
    }
}

void drawChangeLines(const Canvas& canvas, double top, double bottom)
{
    for (const auto& change : canvas.timeline.changes) {
        if (!canvas.axis.range.contains(change.at))
            continue;
        QPen pen(colourOf(canvas, change), 1.2);
        pen.setDashPattern({4, 3});
        canvas.painter.setPen(pen);
        canvas.painter.drawLine(QLineF(canvas.axis.x(change.at), top, canvas.axis.x(change.at), bottom));
    }
}

} // namespace leaseline::ui
