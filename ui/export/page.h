#pragma once

#include "ui/theme.h"

#include <QImage>

namespace leaseline::ui {

/// The content of an exported picture, whatever the format of its file.
struct Page {
    /// Without one, the page is its body alone, with no margins.
    QString title;
    QString subtitle;
    Theme theme;
    /// The size that the body needs. A smaller page gets the same layout, scaled down.
    double leastWidth = 900;
    std::function<double(double width)> leastHeight;
    std::function<void(QPainter&, const QRectF&)> drawBody;

    /// The height that the whole page needs, with the title and the margins.
    double leastHeightAt(double width) const;
};

// These three need the GUI thread.
/// It has `scale` times as many pixels each way as `size`. Null if there is not enough memory.
QImage toImage(const Page& page, QSize size, double scale);
QByteArray toSvg(const Page& page, QSize size);
QByteArray toPdf(const Page& page, QSize size);

} // namespace leaseline::ui
