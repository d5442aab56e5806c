#include "ui/window/compareview.h"

#include "ui/drawing.h"
#include "ui/panels/differences.h"
#include "ui/timeline/interaction/gestures.h"

#include <QMouseEvent>

namespace leaseline::ui {

CompareView::CompareView(const Theme& theme, ViewRange& range)
    : m_theme(theme)
    , m_range(range)
{
    setObjectName("card");
    setAccessibleName("Comparison");
    connect(&range, &ViewRange::moved, this, qOverload<>(&QWidget::update));
    endGesturesAtPauses(range, this);
}

void CompareView::showComparison(const std::shared_ptr<const report::Comparison>& comparison, Alignment alignment)
{
    m_charts.emplace(comparison, alignment);
    m_table = comparison->table();
    m_range.reset(ViewRange::wholeRun);
    m_range.setRun(m_charts->whole().to, false);
    setMinimumSize(1100, int(m_charts->leastHeight() + differencesHeight(m_table)) + 36);
    setCursor(Qt::OpenHandCursor);
    showMessage(comparison->toText());
}

void CompareView::showMessage(const QString& text)
{
    setAccessibleDescription(text);
    update();
}

QRectF CompareView::chartsBox() const
{
    return QRectF(rect()).adjusted(14, 12, -16, -differencesHeight(m_table) - 22);
}

void CompareView::wheelEvent(QWheelEvent* event)
{
    const auto axis = SideBySide::axisAt(chartsBox(), m_range.shown(), event->position().x());
    if (m_charts && event->position().x() >= axis.left && event->position().y() < chartsBox().bottom())
        turnWheel(m_range, axis, *event);
    else
        event->ignore();
}

void CompareView::mousePressEvent(QMouseEvent* event)
{
    m_range.endGesture();
    m_grip = {event->position().x(), SideBySide::axisAt(chartsBox(), m_range.shown(), event->position().x())};
}

void CompareView::mouseMoveEvent(QMouseEvent* event)
{
    const auto& [start, axis] = m_grip;
    const Duration shift = axis.timeAt(start) - axis.timeAt(event->position().x());
    if (m_charts)
        m_range.drag({axis.range.from + shift, axis.range.to + shift});
}

void CompareView::paintEvent(QPaintEvent* event)
{
    QFrame::paintEvent(event);
    QPainter painter(this);
    if (!m_charts) {
        painter.setFont(uiFont(14));
        painter.setPen(m_theme.muted);
        painter.drawText(rect().adjusted(80, 0, -80, 0), Qt::AlignCenter | Qt::TextWordWrap, accessibleDescription());
        return;
    }
    const auto box = chartsBox();
    m_charts->paint(painter, box, m_range.shown(), m_theme);
    drawDifferences(painter, box.translated(0, box.height() + 12), m_table, m_theme);
}

} // namespace leaseline::ui
