#include "ui/export/page.h"

#include "ui/drawing.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace leaseline::ui {

namespace {

constexpr double pageMargin = 24;
constexpr double headerHeight = 56;

void drawPage(QPaintDevice& device, const Page& page, QSize size, double scale)
{
    QPainter painter(&device);
    painter.scale(scale, scale);
    painter.fillRect(QRect({}, size).adjusted(0, 0, 1, 1), page.theme.surface);
    const double shrink =
        std::min({1.0, size.width() / page.leastWidth,
                  size.height() / page.leastHeightAt(std::max<double>(size.width(), page.leastWidth))});
    painter.scale(shrink, shrink);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);

    if (page.title.isEmpty()) {
        page.drawBody(painter, QRectF(QPointF(), QSizeF(size) / shrink));
        return;
    }
    const auto box =
        QRectF(QPointF(), QSizeF(size) / shrink).adjusted(pageMargin, pageMargin, -pageMargin, -pageMargin / 2);
    drawLine(painter, {box.left(), box.top(), box.width() - 90, 26}, page.title,
             {uiFont(20, QFont::DemiBold), page.theme.text}, Qt::AlignLeft, Qt::ElideMiddle);
    drawLine(painter, {box.left(), box.top(), box.width(), 26}, "Leaseline", {uiFont(12), page.theme.muted},
             Qt::AlignRight);
    drawLine(painter, {box.left(), box.top() + 27, box.width(), 20}, page.subtitle, {uiFont(13), page.theme.muted});
    page.drawBody(painter, box.adjusted(0, headerHeight, 0, 0));
}

} // namespace

double Page::leastHeightAt(double width) const
{
    return title.isEmpty() ? leastHeight(width)
                           : leastHeight(width - 2 * pageMargin) + headerHeight + 1.5 * pageMargin + 1;
}

QImage toImage(const Page& page, QSize size, double scale)
{
    QImage image(size * scale, QImage::Format_RGB32);
    if (!image.isNull()) {
        image.fill(page.theme.surface);
        drawPage(image, page, size, scale);
    }
    return image;
}

QByteArray toSvg(const Page& page, QSize size)
{
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(96);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    // Some releases of Qt write the title unescaped, so it must not hold text from the cluster.
    svg.setTitle("Leaseline");
    svg.setDescription("The timeline of a Kubernetes control plane");
    drawPage(svg, page, size, 1);
    // Names a fallback, because a viewer that lacks the font would otherwise choose one with serifs.
    const QByteArray family = "font-family=\"" + uiFont(12).family().toUtf8();
    return QByteArray(buffer.data()).replace(family + '"', family + ", Helvetica, Arial, sans-serif\"");
}

QByteArray toPdf(const Page& page, QSize size)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(page.title);
    pdf.setCreator("Leaseline " LEASELINE_VERSION);
    pdf.setResolution(96);
    pdf.setPageSize(QPageSize(QSizeF(size) * 72 / 96, QPageSize::Point, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    drawPage(pdf, page, size, 1);
    return buffer.data();
}

} // namespace leaseline::ui
