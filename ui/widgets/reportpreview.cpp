#include "ui/widgets/reportpreview.h"

#include "model/base/text.h"

#include <QPaintEvent>
#include <QPainter>

namespace leaseline::ui {

namespace {

constexpr double sheetSpacing = 12;

} // namespace

ReportPreview::ReportPreview(const Theme& theme)
    : m_theme(theme)
{
    setAccessibleName("Preview");
}

void ReportPreview::showSheets(Sheets sheets)
{
    m_sheets = std::move(sheets);
    setAccessibleDescription(counted(qint64(m_sheets->count()), "page"));
    resizeEvent(nullptr);
    update();
}

QRectF ReportPreview::boxOf(size_t sheet) const
{
    const auto size = m_sheets->size() * std::min(1.0, (width() - 2 * sheetSpacing) / m_sheets->size().width());
    return {QPointF(std::round((width() - size.width()) / 2),
                    std::round(sheetSpacing + double(sheet) * (size.height() + sheetSpacing))),
            size};
}

void ReportPreview::resizeEvent(QResizeEvent* /*event*/)
{
    if (m_sheets)
        setMinimumHeight(int(boxOf(m_sheets->count()).top()));
}

void ReportPreview::paintEvent(QPaintEvent* event)
{
    QPainter painter(this);
    painter.fillRect(rect(), m_theme.border);
    for (size_t sheet = 0; m_sheets && sheet < m_sheets->count(); ++sheet) {
        const auto box = boxOf(sheet);
        if (!box.intersects(event->rect()))
            continue;
        const double scale = box.width() / m_sheets->size().width();
        painter.setTransform(QTransform::fromTranslate(box.left(), box.top()).scale(scale, scale));
        m_sheets->paint(painter, sheet);
    }
}

} // namespace leaseline::ui
