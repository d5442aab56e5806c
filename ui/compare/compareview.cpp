#include "ui/compare/compareview.h"

#include "ui/timeline/interaction/gestures.h"

#include <QMouseEvent>
#include <QPainter>

namespace leaseline::ui {

CompareView::CompareView(const Theme& theme, ViewRange& range)
    : m_theme(theme)
    , m_range(range)
{
    setAccessibleName("Comparison");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    connect(&range, &ViewRange::moved, this, &CompareView::redraw);
    endGesturesAtPauses(range, this);
}

void CompareView::showCharts(std::unique_ptr<ComparisonCharts> charts)
{
    m_charts = std::move(charts);
    m_cursor.reset();
    setMinimumSize(860, int(m_charts->leastHeight()) + 15);
    redraw();
}

void CompareView::showMessage(const QString& text)
{
    m_charts.reset();
    setAccessibleDescription(text);
    update();
}

void CompareView::redraw()
{
    m_drawn.invalidate();
    update();
}

void CompareView::wheelEvent(QWheelEvent* event)
{
    // Over the labels the wheel scrolls.
    if (const double x = event->position().x(); m_charts && x >= axisAt(x).left)
        turnWheel(m_range, axisAt(x), *event);
    else
        event->ignore();
}

void CompareView::mousePressEvent(QMouseEvent* event)
{
    m_range.endGesture();
    if (m_charts)
        m_grip = {event->position().x(), axisAt(event->position().x())};
}

void CompareView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_charts)
        return;
    const double x = event->position().x();
    const auto& [start, axis] = m_grip;
    const Duration shift = axis.timeAt(start) - axis.timeAt(x);
    if (event->buttons() != Qt::NoButton)
        m_range.drag({axis.range.from + shift, axis.range.to + shift});
    m_cursor = axisAt(x).timeAt(x);
    update();
}

void CompareView::leaveEvent(QEvent* /*event*/)
{
    m_cursor.reset();
    update();
}

void CompareView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) {
        QWidget::keyPressEvent(event);
        return;
    }
    const auto shown = m_range.shown();
    const int direction = event->key() == Qt::Key_Left ? -1 : 1;
    if (event->modifiers().testFlag(Qt::ShiftModifier))
        m_cursor =
            std::clamp(m_cursor.value_or(shown.middle()) + direction * shown.length() / 200, shown.from, shown.to);
    else
        m_range.pan(direction * shown.length() / 10);
    update();
}

void CompareView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (!m_charts) {
        painter.fillRect(rect(), m_theme.surface);
        painter.setFont(uiFont(14));
        painter.setPen(m_theme.muted);
        painter.drawText(rect().adjusted(80, 0, -80, 0), Qt::AlignCenter | Qt::TextWordWrap, accessibleDescription());
        return;
    }
    const auto shown = m_range.shown();
    painter.drawPixmap(0, 0, m_drawn.get(*this, m_theme.surface, [&](QPainter& target) {
        m_charts->paint(target, chartsBox(), shown, m_theme);
    }));
    QStringList texts;
    if (m_cursor && shown.contains(*m_cursor)) {
        for (const auto& crosshair : m_charts->crosshairsAt(chartsBox(), shown, *m_cursor)) {
            crosshair.paint(painter, m_theme, m_theme.muted);
            texts << crosshair.text();
        }
    }
    setAccessibleDescription(texts.join('\n'));
}

} // namespace leaseline::ui
