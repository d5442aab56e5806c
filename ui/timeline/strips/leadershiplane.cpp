#include "ui/timeline/strips/leadershiplane.h"

#include "model/base/text.h"
#include "model/report/wording/etcdtext.h"
#include "model/report/wording/wording.h"
#include "ui/timeline/paint/gapmarks.h"

#include <functional>
#include <span>

namespace leaseline::ui {

namespace {

constexpr double bandPitch = 19;
constexpr double bandHeight = 17;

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

void drawBand(const Canvas& canvas, const QRectF& box, const QColor& fill, const QString& label, const QColor& ink,
              Qt::TextElideMode elision = Qt::ElideRight)
{
    fillRounded(canvas.painter, box, fill, 3);
    if (box.width() > 34)
        drawLine(canvas.painter, box.adjusted(7, 0, -3, 0), label, {uiFont(12, QFont::DemiBold), ink}, Qt::AlignLeft,
                 elision);
}

void drawTerm(const Canvas& canvas, Span span, double top, const QString& host, const QString& remark, bool confirmed)
{
    if (const auto box = canvas.boxOf(span, top, bandHeight, 1))
        drawBand(canvas, *box, withAlpha(canvas.hostColour(host), confirmed ? 1 : 0.35F),
                 canvas.hostLabel(host) + remark,
                 confirmed ? Theme::textOn(canvas.hostColour(host)) : canvas.theme.text, Qt::ElideMiddle);
}

/// A stretch in which nobody leads or serves. It has the first of the labels that fits.
void drawOutage(const Canvas& canvas, const QRectF& box, const QStringList& labels)
{
    const auto font = uiFont(12, QFont::DemiBold);
    canvas.painter.fillRect(box, withAlpha(canvas.theme.red, box.width() < 8 ? 0.8F : 0.12F));
    const auto label =
        std::ranges::find_if(labels, [&](const QString& each) { return widthOf(each, font) <= box.width(); });
    if (label != labels.end())
        drawLine(canvas.painter, box, *label, {font, canvas.theme.red}, Qt::AlignHCenter);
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
    for (const auto& span : lease.leaderless) {
        for (const auto& part : watch.goodParts(span)) {
            if (const auto box = canvas.boxOf(part, top, bandHeight))
                drawOutage(canvas, *box, {"no leader"});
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

void drawEtcd(const Canvas& canvas, double top)
{
    const auto& leadership = canvas.timeline.etcd.leadership;
    const auto& anyMember = canvas.timeline.healthOf(Source::Etcd);
    const auto colourOf = [&](const QString& host) {
        return host.isEmpty() ? canvas.theme.grey : canvas.hostColour(host);
    };
    const auto forEachPart = [&](Span span, const auto& draw) {
        for (const auto& part : anyMember.goodParts(span)) {
            if (const auto box = canvas.boxOf(part, top, bandHeight))
                draw(*box);
        }
    };
    // The time in which an election lies has a tint of its winner's colour.
    for (const auto& change : leadership.changes)
        forEachPart(change.span,
                    [&](const QRectF& box) { canvas.painter.fillRect(box, withAlpha(colourOf(change.to), 0.3F)); });
    for (const auto& term : leadership.terms) {
        const auto label = report::labelOf(term, canvas.hostLabel(term.leader));
        forEachPart(term.span, [&](const QRectF& box) {
            if (term.hasLeader)
                drawBand(canvas, box, colourOf(term.leader), label, Theme::textOn(colourOf(term.leader)),
                         Qt::ElideMiddle);
            else
                drawOutage(canvas, box, {label});
        });
    }
    drawBlindness(canvas, anyMember, top);
}

enum class ApiBand { AllReady, SomeUnseen, SomeReady, NoneReady };

ApiBand apiBandOf(const analysis::ApiReadiness& each)
{
    if (each.notReady.isEmpty() && each.silent.isEmpty())
        return each.unseen.isEmpty() ? ApiBand::AllReady : ApiBand::SomeUnseen;
    return each.ready.isEmpty() ? ApiBand::NoneReady : ApiBand::SomeReady;
}

void drawApiServers(const Canvas& canvas, double top)
{
    // The front door's gaps show only where no replica could be asked either.
    const auto& frontDoor = canvas.timeline.healthOf(Source::ApiServer);
    const auto stretches = analysis::apiReadinessIn(canvas.timeline, canvas.axis.range);
    Health blind;
    Instant reached = canvas.axis.range.from;
    const auto addHoleUntil = [&](Instant end) {
        const auto* gap = end > reached ? frontDoor.gapAt(Span{reached, end}.middle()) : nullptr;
        if (gap == nullptr)
            return;
        auto part = *gap;
        part.span = {reached};
        blind.failed(part);
        blind.close(end);
    };
    for (const auto& each : stretches) {
        addHoleUntil(each.span.from);
        reached = each.span.to;
    }
    addHoleUntil(std::min(canvas.axis.range.to, canvas.timeline.end));

    for (auto first = stretches.begin(); first != stretches.end();) {
        // Replicas fail and recover a moment apart. Stretches of one colour make one band, labelled by the longest.
        const auto state = apiBandOf(*first);
        auto end = first + 1;
        while (end != stretches.end() && apiBandOf(*end) == state && end->span.from == (end - 1)->span.to)
            ++end;
        const auto& longest =
            *std::ranges::max_element(first, end, {}, [](const auto& each) { return each.span.length(); });
        const auto box = canvas.boxOf({first->span.from, (end - 1)->span.to}, top, bandHeight);
        const auto& fill = state == ApiBand::SomeReady ? canvas.theme.amber : canvas.theme.grey;
        if (box && state == ApiBand::NoneReady)
            drawOutage(canvas, *box, {report::labelOf(longest), longest.notReady.isEmpty() ? "silent" : "not ready"});
        else if (box && state == ApiBand::SomeUnseen)
            drawBand(canvas, *box, withAlpha(fill, 0.35F), report::labelOf(longest), canvas.theme.text);
        else if (box)
            drawBand(canvas, *box, fill, report::labelOf(longest), Theme::textOn(fill));
        first = end;
    }
    drawBlindness(canvas, blind, top);
}

void drawScheduler(const Canvas& canvas, double top)
{
    if (const auto* lease = canvas.timeline.schedulerLease())
        drawLease(canvas, *lease, top);
    else
        drawSchedulerWithoutLease(canvas, top);
}

struct BandRow {
    QString label;
    std::function<void(const Canvas&, double top)> draw;
};

/// Each component stands above those that depend on it. One that the run has not seen takes no row.
std::vector<BandRow> bandRowsOf(const Timeline& timeline, std::optional<report::View> view)
{
    using enum report::View;
    const auto shows = [&](report::View own) {
        return !view || view == own || view == Overview || view == Processes || view == Nodes;
    };
    std::vector<BandRow> rows;
    if (!timeline.etcd.leadership.terms.empty() && shows(Etcd))
        rows.push_back({"etcd", drawEtcd});
    if (!timeline.healthOf(Source::ApiServer).isBlank() && (shows(ApiServer) || shows(Etcd)))
        rows.push_back({"API servers", drawApiServers});
    if (shows(Scheduling))
        rows.push_back({"scheduler", drawScheduler});

    const auto isControllers = [](const LeaseTrack* lease) {
        return lease->name == QLatin1StringView(controllerManagerLease);
    };
    auto others = otherLeases(timeline);
    std::erase_if(others,
                  [&](const LeaseTrack* lease) { return !shows(isControllers(lease) ? Controllers : Scheduling); });
    const size_t mostLeaseRows = view == Overview ? 4 : 8;
    const size_t shown = others.size() < mostLeaseRows ? others.size() : mostLeaseRows - 2;
    for (const auto* lease : std::span(others).first(shown))
        rows.insert(rows.end() - (isControllers(lease) && shows(Scheduling) ? 1 : 0),
                    {report::shortLeaseName(lease->name),
                     [lease](const Canvas& canvas, double top) { drawLease(canvas, *lease, top); }});
    if (const auto more = qint64(others.size() - shown); more > 0)
        rows.push_back({{}, [more](const Canvas& canvas, double top) {
                            drawLine(canvas.painter,
                                     {canvas.axis.left, top, canvas.axis.right - canvas.axis.left, bandHeight},
                                     counted(more, "more Lease") + ", whose changes have a line here too",
                                     {uiFont(11), canvas.theme.muted});
                        }});
    return rows;
}

} // namespace

Lane::Room LeadershipLane::room(const Scene& scene) const
{
    const auto rows = double(bandRowsOf(*scene.timeline, m_view).size());
    return {rows == 0 ? 0 : bandPitch * rows + 3};
}

void LeadershipLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    for (const auto& row : bandRowsOf(canvas.timeline, m_view)) {
        canvas.drawRowLabel(top + bandHeight / 2, row.label);
        row.draw(canvas, top);
        top += bandPitch;
    }
}

/// Says what a band may be too short to say, and nothing while all is well.
std::vector<Readout> LeadershipLane::readAt(const Timeline& timeline, Instant time) const
{
    std::vector<Readout> readouts;
    const auto& etcd = timeline.etcd.leadership;
    const auto* term = etcd.termAt(time);
    const auto later = endingIn(etcd.changes, {time, stillOpen});
    if (term != nullptr && !term->hasLeader && timeline.healthOf(Source::Etcd).wasGoodAt(time))
        readouts.push_back({.text = "etcd: no leader", .isGap = true});
    else if (!later.empty() && later.front().span.contains(time))
        readouts.push_back({report::headlineOf(later.front())});
    for (const auto& each : analysis::apiReadinessIn(timeline, {time, time + 1us})) {
        if (apiBandOf(each) != ApiBand::AllReady)
            readouts.push_back({.text = "API servers: " + report::labelOf(each), .isGap = true});
    }
    return readouts;
}

} // namespace leaseline::ui
