#include "ui/export/picture.h"

#include "model/analysis/wording.h"
#include "ui/timeline/figure.h"

#include <QSaveFile>

namespace leaseline::ui {

namespace {

constexpr double margin = 24;
constexpr double headerHeight = 58;
constexpr double keyHeight = 26;
constexpr double narrowestLayout = 900;

void drawHeader(QPainter& painter, const QRectF& box, const analysis::Timeline& timeline, Span range,
                const Theme& theme)
{
    drawLine(painter, {box.left(), box.top(), box.width(), 26}, "Control plane of " + timeline.run.context,
             {uiFont(20, QFont::DemiBold), theme.text}, Qt::AlignLeft, Qt::ElideMiddle);
    const QString version = timeline.version.isEmpty() ? QString() : "Kubernetes " + timeline.version + " · ";
    drawLine(painter, {box.left(), box.top() + 27, box.width(), 20},
             version + analysis::describeRange(timeline, {range.from, std::min(range.to, timeline.end)}),
             {uiFont(13), theme.muted});
}

void drawKey(QPainter& painter, const QRectF& box, const Theme& theme)
{
    const TextStyle style{uiFont(12), theme.muted};
    double left = box.left();
    const auto entry = [&](const QString& text, const std::function<void(const QRectF&)>& drawSample) {
        drawSample({left, box.center().y() - 6, 20, 12});
        drawLine(painter, {left + 26, box.top(), widthOf(text, style.font), box.height()}, text, style);
        left += 26 + widthOf(text, style.font) + 22;
    };
    entry("change of leader, with the time without one", [&](const QRectF& sample) {
        painter.setPen(QPen(theme.red, 1.2, Qt::DashLine));
        painter.drawLine(QLineF(sample.center().x(), sample.top() - 1, sample.center().x(), sample.bottom() + 1));
    });
    entry("no scheduler leads", [&](const QRectF& sample) { painter.fillRect(sample, withAlpha(theme.red, 0.14F)); });
    entry("no data, with the cause", [&](const QRectF& sample) {
        painter.fillRect(sample, withAlpha(theme.hatch, 0.1F));
        drawHatch(painter, sample, theme.hatch);
    });
    entry("finding", [&](const QRectF& sample) { fillRounded(painter, sample, withAlpha(theme.amber, 0.35F), 3); });
    entry("failed scrapes", [&](const QRectF& sample) { painter.fillRect(sample.adjusted(0, 1, 0, -1), theme.red); });
    drawLine(painter, box, "Leaseline", style, Qt::AlignRight);
}

} // namespace

QImage renderPicture(const analysis::Timeline& timeline, Span range, const Theme& theme, const PictureOptions& options)
{
    QImage image(options.size * options.scale, QImage::Format_RGB32);
    if (image.isNull())
        return image;
    image.fill(theme.surface);

    // A page too small for all lanes gets the same layout, drawn smaller.
    Figure figure(options.optionalLanes);
    const double leastHeight = figure.leastHeight(timeline) + headerHeight + keyHeight + 2 * margin;
    const double shrink = std::min({1.0, options.size.height() / leastHeight, options.size.width() / narrowestLayout});
    const auto page = QRectF(QPointF(), QSizeF(options.size) / shrink).adjusted(margin, margin, -margin, -margin / 2);

    QPainter painter(&image);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.scale(options.scale * shrink, options.scale * shrink);
    drawHeader(painter, page, timeline, range, theme);
    figure.paint(painter, page.adjusted(0, headerHeight, 0, -keyHeight - margin / 4), timeline, range, theme);
    drawKey(painter, {page.left(), page.bottom() - keyHeight, page.width(), keyHeight}, theme);
    painter.end();
    return image;
}

std::optional<Error> savePicture(const QImage& picture, const QString& path)
{
    if (picture.isNull())
        return Error{"There is not enough memory for a picture of that size. Choose a smaller one."};
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && picture.save(&file, "PNG") && file.commit())
        return std::nullopt;
    return Error{QString("Can't write %1: %2. Choose another place.").arg(path, file.errorString().toLower())};
}

} // namespace leaseline::ui
