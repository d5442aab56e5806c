#include "ui/drawing.h"

#include "model/base/text.h"

#include <QCache>
#include <QPaintEngine>
#include <QRegularExpression>
#include <QScreen>
#include <QStaticText>
#include <QWidget>

#include <cmath>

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

QFont selectable(QFont font)
{
    font.setStyleStrategy(QFont::StyleStrategy(font.styleStrategy() | QFont::PreferNoShaping));
    return font;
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
    if (painter.paintEngine()->type() == QPaintEngine::Pdf) {
        painter.setFont(selectable(style.font));
        painter.drawText(box, int(alignment | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine, shown);
        return;
    }
    painter.drawStaticText(
        QPointF(box.left() + before * (box.width() - line.width), box.center().y() - line.height / 2), line.text);
}

std::shared_ptr<QTextLayout> wrapText(const QString& text, const QFont& font, double width, Qt::Alignment alignment,
                                      qsizetype boldLength)
{
    // A number stays on one line with its unit.
    static const QRegularExpression unit(R"((\d) (ms|s|min|h)\b)");
    auto layout = std::make_shared<QTextLayout>(
        QString(text).replace('\n', QChar::LineSeparator).replace(unit, "\\1\u00a0\\2"), font);
    QTextOption option(alignment);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout->setTextOption(option);
    if (boldLength > 0) {
        QTextCharFormat bold;
        bold.setFontWeight(QFont::DemiBold);
        layout->setFormats({{0, int(boldLength), bold}});
    }
    layout->beginLayout();
    double top = 0;
    for (auto line = layout->createLine(); line.isValid(); line = layout->createLine()) {
        line.setLineWidth(width);
        line.setPosition({0, top});
        top += line.height() + 2;
    }
    layout->endLayout();
    return layout;
}

double heightOf(const QTextLayout& layout)
{
    return layout.boundingRect().height() + 2;
}

double drawWrapped(QPainter* painter, QPointF at, double width, const QString& text, const TextStyle& style)
{
    if (text.isEmpty())
        return 0;
    // A word joiner after each dash keeps a flag on one line.
    static const QRegularExpression dashOfFlag(R"(((?:(?<!\S)(?=--)|\G(?!^))\w*-))");
    const auto layout = wrapText(QString(text).replace(dashOfFlag, "\\1\u2060"), style.font, std::max(60.0, width));
    if (painter != nullptr) {
        painter->setPen(style.colour);
        layout->draw(painter, at);
    }
    return heightOf(*layout);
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

QSize sizeOnScreen(const QWidget& window)
{
    return QSize(1600, 1000).boundedTo(window.screen()->availableSize() - QSize(0, 38));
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
