#pragma once

#include "ui/theme.h"

#include <QImage>

namespace leaseline::ui {

/// A picture that stands alone, apart from the kind of file that it goes into.
struct Page {
    QString title;
    QString subtitle;
    Theme theme;
    /// What the body needs. A smaller page gets the same layout, drawn smaller.
    double leastWidth = 900;
    std::function<double(double width)> leastHeight;
    std::function<void(QPainter&, const QRectF&)> drawBody;

    /// With the title and the margins.
    double leastHeightAt(double width) const;
};

// These three need the GUI thread.
/// It has `scale` times as many pixels each way as `size`. Null if there is not enough memory.
QImage toImage(const Page& page, QSize size, double scale);
QByteArray toSvg(const Page& page, QSize size);
QByteArray toPdf(const Page& page, QSize size);

} // namespace leaseline::ui
