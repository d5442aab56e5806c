#include "ui/widgets/viewbar.h"

#include "ui/drawing.h"

#include <QPainter>

namespace leaseline::ui {

ViewBar::ViewBar(const Theme& theme)
    : m_theme(theme)
{
    setObjectName("views");
    setAccessibleName("Views");
    setExpanding(false);
    setDrawBase(false);
    setUsesScrollButtons(false);
    for (const auto& each : report::views)
        addTab(each.title);
}

void ViewBar::showRange(const QStringList& captions, const std::map<report::View, report::Trouble>& trouble)
{
    m_captions = captions;
    m_trouble = trouble;
    setAccessibleDescription(captions.value(0));
    for (const auto& each : report::views) {
        const auto what = trouble.contains(each.view) ? trouble.at(each.view).what : QStringList();
        setTabToolTip(int(each.view), what.isEmpty() ? QString() : plainTooltip(what.join('\n')));
        setAccessibleTabName(int(each.view), (QStringList(each.title) + what).join(", "));
    }
    update();
}

void ViewBar::paintEvent(QPaintEvent* event)
{
    QTabBar::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [view, trouble] : m_trouble)
        fillRounded(painter, {tabRect(int(view)).right() - 14.0, 8, 7, 7}, m_theme.colourOf(trouble.level), 3.5);

    const QRectF room(QPointF(tabRect(count() - 1).right() + 8, 0), QPointF(width() - 8, height() - 2));
    const auto font = uiFont(12);
    const auto fitting =
        std::ranges::find_if(m_captions, [&](const QString& each) { return widthOf(each, font) <= room.width(); });
    if (!m_captions.isEmpty())
        drawLine(painter, room, fitting != m_captions.end() ? *fitting : m_captions.last(), {font, m_theme.muted},
                 Qt::AlignRight);
}

} // namespace leaseline::ui
