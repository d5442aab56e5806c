#include "ui/panels/failoverpanel.h"

#include "model/report/wording/failovertext.h"
#include "model/report/wording/wording.h"
#include "ui/drawing.h"

namespace leaseline::ui {

namespace {

constexpr double sideMargin = 14;
constexpr double figuresTop = 112;
constexpr double figureHeight = 25;

} // namespace

FailoverPanel::FailoverPanel(const Theme& theme)
    : m_theme(theme)
{
    setAccessibleName("Failover");
}

void FailoverPanel::showFailover(const analysis::Failover& failover, const Timeline& timeline)
{
    using Phase = analysis::Failover::Phase;
    const bool goesOn = failover.phase != Phase::Over && !timeline.ended;
    m_title = QString("Failover %1 · ").arg(failover.number)
              + (goesOn ? "in progress" : report::shortLeaseName(failover.change.lease));
    m_story = report::storyOf(failover);
    m_figures = report::figuresOf(failover, timeline);
    const Duration sinceTakeover =
        failover.drain.value_or(failover.phase == Phase::Draining ? timeline.end - failover.change.at : 0s);
    const Duration untilBind = std::min(failover.firstBind.value_or(sinceTakeover), sinceTakeover);
    m_phases = {toSeconds(failover.change.leaderless.value_or(0s)), toSeconds(untilBind),
                toSeconds(sinceTakeover - untilBind)};

    QStringList lines{m_title, m_story};
    for (const auto& [name, value] : m_figures)
        lines << name + ": " + value;
    setAccessibleDescription(lines.join('\n'));
    setToolTip(plainTooltip(accessibleDescription()));
    setFixedHeight(int(figuresTop + figureHeight * double(m_figures.size())));
    update();
}

void FailoverPanel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF(0, 0, width(), 1), m_theme.border);
    const double room = width() - 2 * sideMargin;
    drawLine(painter, {sideMargin, 10, room, 22}, m_title, {uiFont(14, QFont::DemiBold), m_theme.text});
    painter.setFont(uiFont(12));
    painter.setPen(m_theme.muted);
    painter.drawText(QRectF(sideMargin, 34, room, 34), Qt::TextWordWrap | Qt::AlignVCenter, m_story);
    drawPhases(painter, {sideMargin, 72, room, 13});

    double top = figuresTop - 2;
    const auto valueFont = uiFont(13, QFont::DemiBold);
    for (const auto& [name, value] : m_figures) {
        const double valueWidth = std::min(widthOf(value, valueFont), room - 70);
        painter.fillRect(QRectF(sideMargin, top, room, 1), m_theme.grid);
        drawLine(painter, {sideMargin, top, room - valueWidth - 6, figureHeight}, name, {uiFont(13), m_theme.muted});
        drawLine(painter, {sideMargin + room - valueWidth, top, valueWidth, figureHeight}, value,
                 {valueFont, m_theme.text}, Qt::AlignRight);
        top += figureHeight;
    }
}

void FailoverPanel::drawPhases(QPainter& painter, const QRectF& box) const
{
    constexpr double thinnest = 3;
    const std::array colours{m_theme.red, m_theme.amber, m_theme.blue};
    const double total = m_phases[0] + m_phases[1] + m_phases[2];
    const double room =
        box.width() - thinnest * double(std::ranges::count_if(m_phases, [](double seconds) { return seconds > 0; }));
    double left = box.left();
    for (size_t phase = 0; phase < m_phases.size(); ++phase) {
        if (m_phases.at(phase) <= 0)
            continue;
        const double width = thinnest + room * m_phases.at(phase) / total;
        fillRounded(painter, {left, box.top(), width - 1, box.height()}, colours.at(phase), 2);
        left += width;
    }
    const auto labels = box.translated(0, box.height() + 4);
    const auto font = uiFont(11);
    if (m_phases[0] > 0)
        drawLine(painter, labels, "no leader", {font, m_theme.red});
    if (m_phases[1] > total / 20)
        drawLine(painter, labels.adjusted(0, 0, m_phases[2] > 0 ? -50 : 0, 0), "until a bind",
                 {font, m_theme.amber.darker(125)}, m_phases[2] > 0 ? Qt::AlignHCenter : Qt::AlignRight);
    if (m_phases[2] > 0)
        drawLine(painter, labels, "draining the backlog", {font, m_theme.blue}, Qt::AlignRight);
}

} // namespace leaseline::ui
