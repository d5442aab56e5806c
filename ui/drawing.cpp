#include "ui/drawing.h"

#include "model/base/text.h"

#include <cmath>

#include <QCache>
#include <QStaticText>

namespace leaseline::ui {

namespace {

struct LaidOut {
    QStaticText text;
    double width = 0;
    double height = 0;
};

/// A cache of laid-out text. Laying text out costs ten times as much as drawing it, and most texts repeat in each
/// frame.
const LaidOut& laidOut(const QString& text, const QFont& font)
{
    using Key = std::pair<QString, int>;
    // It is never destroyed, since its fonts must not outlive the application.
    // NOLINTNEXTLINE(*-non-const-global-variables)
    static auto& cache = *new QCache<Key, LaidOut>(2000);
    const Key key(text, font.pixelSize() * 4096 + font.weight() * 2 + (font.strikeOut() ? 1 : 0));
    if (const auto* known = cache.object(key))
        return *known;
    const QFontMetricsF metrics(font);
    auto* fresh = new LaidOut{QStaticText(text), metrics.horizontalAdvance(text), metrics.height()};
    fresh->text.setTextFormat(Qt::PlainText);
    cache.insert(key, fresh);
    return *fresh;
}

} // namespace

double widthOf(const QString& text, const QFont& font)
{
    return std::ceil(laidOut(text, font).width) + 1;
}

void drawLine(QPainter& painter, const QRectF& box, const QString& text, const TextStyle& style,
              Qt::Alignment alignment, Qt::TextElideMode elide)
{
    const bool fits = laidOut(text, style.font).width <= box.width();
    const QString shown = fits ? text : QFontMetricsF(style.font).elidedText(text, elide, box.width());
    const auto& line = laidOut(shown, style.font);
    const double before = alignment.testFlag(Qt::AlignRight) ? 1 : alignment.testFlag(Qt::AlignHCenter) ? 0.5 : 0;
    painter.setFont(style.font);
    painter.setPen(style.colour);
    painter.drawStaticText(
        QPointF(box.left() + before * (box.width() - line.width), box.center().y() - line.height / 2), line.text);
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

QString escapeAmpersands(const QString& text)
{
    return plainLine(text).replace('&', "&&");
}

QString shortHost(const QString& host, const QStringList& hosts)
{
    if (host.size() <= 16 || !host.front().isLetter())
        return host;
    const auto name = host.section('.', 0, 0);
    const bool isShared =
        std::ranges::any_of(hosts, [&](const QString& other) { return other != host && other.startsWith(name + '.'); });
    return isShared ? host : name;
}

} // namespace leaseline::ui
