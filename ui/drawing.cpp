#include "ui/drawing.h"

#include "model/base/text.h"

#include <cmath>

#include <QWidget>

namespace leaseline::ui {

double widthOf(const QString& text, const QFont& font)
{
    return std::ceil(QFontMetricsF(font).horizontalAdvance(text)) + 1;
}

void drawLine(QPainter& painter, const QRectF& box, const QString& text, const TextStyle& style,
              Qt::Alignment alignment, Qt::TextElideMode elide)
{
    painter.setFont(style.font);
    painter.setPen(style.colour);
    painter.drawText(box, int(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                     QFontMetricsF(style.font).elidedText(text, elide, box.width()));
}

void fillRounded(QPainter& painter, const QRectF& box, const QColor& colour, double radius)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(box, radius, radius);
}

void drawHatch(QPainter& painter, const QRectF& box, const QColor& colour)
{
    constexpr double spacing = 8;
    QList<QLineF> lines;
    // Each line is x + y = sum.
    for (auto step = qint64(std::ceil((box.left() + box.top()) / spacing));; ++step) {
        const double sum = double(step) * spacing;
        const double left = std::max(box.left(), sum - box.bottom());
        const double right = std::min(box.right(), sum - box.top());
        if (left >= box.right())
            break;
        lines.append({left, sum - left, right, sum - right});
    }
    painter.setPen(QPen(colour, 1));
    painter.drawLines(lines);
}

QString plainTooltip(const QString& text)
{
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

const QPixmap& cached(QPixmap& pixmap, const QWidget& widget, const QColor& background,
                      const std::function<void(QPainter&)>& draw)
{
    const double ratio = widget.devicePixelRatio();
    const QSize size(int(std::ceil(widget.width() * ratio)), int(std::ceil(widget.height() * ratio)));
    if (pixmap.size() != size || pixmap.devicePixelRatio() != ratio) {
        pixmap = QPixmap(size);
        pixmap.setDevicePixelRatio(ratio);
        pixmap.fill(background);
        QPainter painter(&pixmap);
        draw(painter);
    }
    return pixmap;
}

QString literal(const QString& text)
{
    return plainLine(text).replace('&', "&&");
}

} // namespace leaseline::ui
