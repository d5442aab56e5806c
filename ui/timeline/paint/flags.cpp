#include "ui/timeline/paint/flags.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"
#include "ui/drawing.h"

namespace leaseline::ui {

namespace {

constexpr double flagHeight = 18;
constexpr double widestFlag = 420;
constexpr double narrowestFlag = 18;

QFont flagFont()
{
    return uiFont(12, QFont::DemiBold);
}

/// Stands for the items from `first` to `last`.
struct Flag {
    size_t first = 0;
    size_t last = 0;
    QString text;
    QRectF box;
};

/// The texts that a flag for those items could show, the longest first.
using FlagTexts = std::function<QStringList(size_t first, size_t last)>;

std::vector<Flag> packFlags(const Canvas& canvas, const std::vector<double>& positions, double top,
                            const FlagTexts& textsOf)
{
    std::vector<Flag> flags;
    const auto fit = [&](size_t first, size_t last) {
        const double leftLimit = flags.empty() ? canvas.axis.left - 0.5 : flags.back().box.right() + 2;
        const double rightLimit = last + 1 < positions.size() ? positions[last + 1] - 3 : canvas.axis.right + 1;
        if (rightLimit - leftLimit < narrowestFlag || rightLimit < positions[last])
            return false;
        for (const auto& text : textsOf(first, last)) {
            const double least = widthOf(text, flagFont()) + (text.size() > 2 ? 12 : 6);
            const double width = std::max(least, positions[last] - positions[first] + 1);
            const double left = std::min(positions[first] - 0.5, rightLimit - width);
            if (left >= leftLimit - 1 && least <= widestFlag) {
                flags.push_back({first, last, text, {left, top, width, flagHeight}});
                return true;
            }
        }
        return false;
    };

    for (size_t first = 0, last = 0; last < positions.size();) {
        if (fit(first, last)) {
            first = ++last;
        } else if (last + 1 < positions.size()) {
            ++last;
        } else if (!flags.empty()) {
            first = flags.back().first;
            flags.pop_back();
        } else {
            break;
        }
    }
    return flags;
}

void drawFlag(const Canvas& canvas, const Flag& flag, const QColor& colour)
{
    fillRounded(canvas.painter, flag.box, colour, 3);
    drawLine(canvas.painter, flag.box, flag.text, {flagFont(), canvas.theme.onColour}, Qt::AlignHCenter);
}

QColor colourOf(const Canvas& canvas, const LeadershipChange& change)
{
    return isSchedulerLease(change.lease) ? canvas.theme.red : canvas.theme.muted;
}

QStringList changeTexts(const Canvas& canvas, const LeadershipChange& change, size_t number)
{
    const auto head = QString::number(number);
    const QString lease = report::leasePrefixOf(change);
    const QString length = change.leaderless    ? " · " + formatDuration(*change.leaderless)
                           : change.uncertainty ? " · within " + formatDuration(*change.uncertainty)
                                                : QString(" · unobserved");
    const auto to = canvas.hostLabel(change.to);
    return {head + " · " + lease + report::describeHandover(change, canvas.hostLabel(change.from), to) + length,
            head + ' ' + report::describeHandover(change, {}, to) + length, head + length, head};
}

void drawDashes(const Canvas& canvas, Instant time, double top, double bottom, const QColor& colour,
                const QList<qreal>& dashes)
{
    QPen pen(colour, 1.2);
    pen.setDashPattern(dashes);
    canvas.painter.setPen(pen);
    canvas.painter.drawLine(QLineF(canvas.axis.x(time), top, canvas.axis.x(time), bottom));
}

} // namespace

void drawChangeFlags(const Canvas& canvas, double top)
{
    const auto shown = canvas.timeline.leadership.changesIn(canvas.axis.range);
    const size_t before = shown.begin().index();
    std::vector<double> positions;
    for (const auto& change : shown)
        positions.push_back(canvas.axis.x(change.at));

    const auto textsOf = [&](size_t first, size_t last) {
        return first == last ? changeTexts(canvas, shown[first], before + first + 1)
                             : QStringList(QString("%1–%2").arg(before + first + 1).arg(before + last + 1));
    };
    canvas.drawRowLabel(top + flagHeight / 2, "changes of leader");
    for (const auto& flag : packFlags(canvas, positions, top, textsOf)) {
        const auto group = shown.part(flag.first, flag.last - flag.first + 1);
        const auto ofScheduler = std::ranges::find_if(group, isSchedulerLease, &LeadershipChange::lease);
        drawFlag(canvas, flag, colourOf(canvas, ofScheduler != group.end() ? *ofScheduler : group.front()));
        canvas.hotspots.push_back(
            {Hotspot::Kind::Change, flag.box, textsOf(flag.first, flag.last).first(), qint64(before + flag.first)});
    }
}

void drawMarkFlags(const Canvas& canvas, double top)
{
    const auto marks = canvas.timeline.marksIn(canvas.axis.range);
    std::vector<double> positions;
    for (const auto& mark : marks)
        positions.push_back(canvas.axis.x(mark.time));

    const auto textsOf = [&](size_t first, size_t last) {
        // Marks that share a flag share its width, and of more than three it names the first.
        const size_t count = last - first + 1;
        QStringList texts;
        for (const double width : {widestFlag - 30, 240.0, 160.0, 110.0, 70.0, 40.0}) {
            QStringList parts;
            for (const auto& mark : std::span(marks).subspan(first, count > 3 ? 1 : count))
                parts << QFontMetricsF(flagFont())
                             .elidedText(mark.text, Qt::ElideRight,
                                         std::max(40.0, width / double(count > 3 ? 2 : count)));
            texts << parts.join(" · ") + (count > 3 ? QString(" +%1").arg(count - 1) : QString());
        }
        return texts;
    };
    canvas.drawRowLabel(top + flagHeight / 2, "marks");
    for (const auto& flag : packFlags(canvas, positions, top, textsOf)) {
        drawFlag(canvas, flag, canvas.theme.muted);
        QStringList texts;
        for (size_t index = flag.first; index <= flag.last; ++index)
            texts << marks[index].text;
        canvas.hotspots.push_back({Hotspot::Kind::Mark, flag.box, listSome(texts, 10), marks[flag.first].id});
    }
}

void shadeLeaderless(const Canvas& canvas, double top, double bottom)
{
    const auto* lease = canvas.timeline.schedulerLease();
    if (lease == nullptr)
        return;
    for (const auto& span : lease->leaderless) {
        for (const auto& part : canvas.timeline.healthOf(Source::Leases).goodParts(span)) {
            if (const auto box = canvas.boxOf(part, top, bottom - top))
                canvas.painter.fillRect(*box, withAlpha(canvas.theme.red, 0.08F));
        }
    }
}

void drawChangeLines(const Canvas& canvas, double top, double bottom)
{
    const auto shown = canvas.timeline.leadership.changesIn(canvas.axis.range);
    // Many lines would drown the data.
    const float strength = shown.size() > 12 ? 0.45F : 1;
    for (const auto& change : shown)
        drawDashes(canvas, change.at, top, bottom, withAlpha(colourOf(canvas, change), strength), {4, 3});
}

void drawMarkLines(const Canvas& canvas, double top, double bottom)
{
    for (const auto& mark : canvas.timeline.marksIn(canvas.axis.range))
        drawDashes(canvas, mark.time, top, bottom, canvas.theme.muted, {0.5, 3});
}

} // namespace leaseline::ui
