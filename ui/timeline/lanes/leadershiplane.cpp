#include "ui/timeline/lanes/leadershiplane.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"
#include "ui/timeline/paint/gapmarks.h"

#include <cmath>

namespace leaseline::ui {

namespace {

constexpr double bandPitch = 23;
constexpr double bandHeight = 20;
constexpr size_t mostRows = 8;

/// The Leases that are drawn besides the scheduler's: the controller manager's, then those that the user named or that
/// changed hands.
std::vector<const LeaseTrack*> otherLeases(const Timeline& timeline)
{
    std::vector<const LeaseTrack*> leases;
    for (const auto& [name, lease] : timeline.leadership.leases) {
        if (&lease != timeline.schedulerLease() && lease.state != LeaseTrack::State::Abandoned)
            leases.push_back(&lease);
    }
    std::ranges::stable_sort(leases, std::greater(), [](const LeaseTrack* lease) {
        return std::tuple(lease->name == QLatin1StringView(controllerManagerLease), lease->watch == lease->name,
                          lease->terms.size() > 1);
    });
    return leases;
}

void drawTerm(const Canvas& canvas, Span span, double top, const QString& host, const QString& remark, bool confirmed)
{
    const auto box = canvas.boxOf(span, top, bandHeight, 1);
    if (!box)
        return;
    fillRounded(canvas.painter, *box, withAlpha(canvas.hostColour(host), confirmed ? 1 : 0.35F), 3);
    if (box->width() > 34)
        drawLine(canvas.painter, box->adjusted(7, 0, -3, 0), canvas.hostLabel(host) + remark,
                 {uiFont(12, QFont::DemiBold), confirmed ? Theme::textOn(canvas.hostColour(host)) : canvas.theme.text},
                 Qt::AlignLeft, Qt::ElideMiddle);
}

/// A band is drawn only where we could see its Lease.
void drawBlindness(const Canvas& canvas, const Health& watch, double top)
{
    GapMarks marks(canvas, {canvas.axis.left, top, canvas.axis.right - canvas.axis.left, bandHeight});
    marks.addGaps(canvas.timeline.healthOf(Source::Recorder));
    marks.addGaps(watch);
    marks.drawLabels();
}

void drawLease(const Canvas& canvas, const LeaseTrack& lease, double top)
{
    const auto& watch = canvas.timeline.healthOf({Source::Leases, lease.watch});
    for (const auto& term : lease.terms) {
        const bool unconfirmed = term.span.isOpen() && lease.state == LeaseTrack::State::Unconfirmed;
        for (const auto& part : watch.goodParts(term.span))
            drawTerm(canvas, part, top, term.host, unconfirmed ? " (unconfirmed)" : "", !unconfirmed);
    }
    const auto font = uiFont(12, QFont::DemiBold);
    for (const auto& span : lease.leaderless) {
        for (const auto& part : watch.goodParts(span)) {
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
    // An election that was switched off during the run keeps its bands.
    Instant since;
    for (const auto& [name, lease] : timeline.leadership.leases) {
        if (isSchedulerLease(name) && !lease.leaderless.empty()) {
            drawLease(canvas, lease, top);
            since = lease.leaderless.back().to;
        }
    }
    for (const auto& part : watch.goodParts({since})) {
        if (timeline.scheduler().routes.size() == 1)
            drawTerm(canvas, part, top, timeline.scheduler().routes.front().name, " (the only scheduler; no election)",
                     true);
        else if (const auto box = canvas.boxOf(part, top, bandHeight))
            drawLine(canvas.painter, *box, "the scheduler has no Lease", {uiFont(11), canvas.theme.muted},
                     Qt::AlignHCenter);
    }
    drawBlindness(canvas, watch, top);
}

} // namespace

double LeadershipLane::leastHeight(const Timeline& timeline) const
{
    return Canvas::titleHeight + bandPitch * double(std::min(1 + otherLeases(timeline).size(), mostRows)) + 4;
}

void LeadershipLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    canvas.drawTitle(top, "Leadership");
    top += Canvas::titleHeight;
    canvas.drawRowLabel(top + bandHeight / 2, "scheduler");
    if (const auto* lease = canvas.timeline.schedulerLease())
        drawLease(canvas, *lease, top);
    else
        drawSchedulerWithoutLease(canvas, top);

    const auto others = otherLeases(canvas.timeline);
    const size_t shown = others.size() < mostRows ? others.size() : mostRows - 2;
    for (size_t index = 0; index < shown; ++index) {
        top += bandPitch;
        canvas.drawRowLabel(top + bandHeight / 2, report::shortLeaseName(others[index]->name));
        drawLease(canvas, *others[index], top);
    }
    if (shown < others.size())
        drawLine(canvas.painter, {canvas.axis.left, top + bandPitch, canvas.axis.right - canvas.axis.left, bandHeight},
                 counted(qint64(others.size() - shown), "more Lease") + ", whose changes are flagged above",
                 {uiFont(11), canvas.theme.muted});
}

} // namespace leaseline::ui
