#include "ui/export/picturekey.h"

#include "model/report/wording/wording.h"
#include "ui/drawing.h"

#include <set>

namespace leaseline::ui {

PictureKey::PictureKey(const std::vector<Scene>& scenes)
{
    std::set<std::pair<Sample, QString>> entries;
    for (const auto& scene : scenes) {
        const auto& timeline = *scene.timeline;
        if (scene.hasFlags || !timeline.leadership.changesIn(scene.range).empty())
            entries.emplace(Sample::Change,
                            scene.hasFlags ? "change of leader, with the time without one" : "change of leader");
        const auto touches = [&](Span span) { return span.touches(scene.range); };
        if (const auto* lease = timeline.schedulerLease();
            lease != nullptr && std::ranges::any_of(lease->leaderless, touches))
            entries.emplace(Sample::Leaderless, "no scheduler leads");
        if (!timeline.marksIn(scene.range).empty())
            entries.emplace(Sample::Mark, "mark");
        for (const auto& gap : timeline.gapsIn(scene.range))
            entries.emplace(gap.cause == GapCause::NotExposed ? Sample::None : Sample::Gap,
                            (gap.cause == GapCause::HttpError ? "HTTP status" : report::labelOf(gap)) + ": "
                                + report::meaningOf(gap.cause));
    }
    m_entries.assign(entries.begin(), entries.end());
    const auto firstGap = std::ranges::find(m_entries, Sample::Gap, &std::pair<Sample, QString>::first);
    if (firstGap == m_entries.end())
        return;
    // A report's text says what each cause means.
    if (!scenes.front().hasFlags) {
        m_entries.erase(firstGap, m_entries.end());
        m_entries.emplace_back(Sample::Gap, "no data");
        return;
    }
    for (auto entry = firstGap; entry != m_entries.end(); ++entry)
        entry->first = Sample::None;
    m_entries.insert(firstGap, {Sample::Gap, "no data, labelled with the cause"});
}

double PictureKey::layOut(QPainter* painter, const QRectF& box, const Theme& theme) const
{
    constexpr double lineHeight = 20;
    const TextStyle style{uiFont(12), theme.muted};
    QPointF at = box.topLeft();
    for (const auto& [sample, text] : m_entries) {
        const double indent = sample == Sample::None ? 0 : 26;
        const double width = widthOf(text, style.font);
        if (at.x() > box.left() && at.x() + indent + width > box.right())
            at = {box.left(), at.y() + lineHeight};
        if (painter != nullptr) {
            drawSample(*painter, {at.x(), at.y() + 4, 20, 12}, sample, theme);
            drawLine(*painter, {at.x() + indent, at.y(), width, lineHeight}, text, style);
        }
        at.rx() += indent + width + 20;
    }
    return m_entries.empty() ? 0 : at.y() + lineHeight - box.top();
}

void PictureKey::drawSample(QPainter& painter, const QRectF& box, Sample sample, const Theme& theme)
{
    switch (sample) {
    case Sample::Change:
    case Sample::Mark:
        painter.setPen(sample == Sample::Change ? QPen(theme.red, 1.2, Qt::DashLine)
                                                : QPen(theme.muted, 1.2, Qt::DotLine));
        painter.drawLine(QLineF(box.right() - 4, box.top() - 1, box.right() - 4, box.bottom() + 1));
        break;
    case Sample::Leaderless: painter.fillRect(box, withAlpha(theme.red, 0.14F)); break;
    case Sample::Gap:
        painter.fillRect(box, withAlpha(theme.hatch, 0.1F));
        drawHatch(painter, box, theme.hatch);
        break;
    case Sample::None: break;
    }
}

} // namespace leaseline::ui
