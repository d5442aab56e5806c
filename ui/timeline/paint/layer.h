#pragma once

#include <QImage>
#include <QPainter>

namespace leaseline::ui {

/// A transparent image over a box, on the screen's own pixels, so that copying it blurs nothing.
struct Layer {
    Layer(const QRectF& box, double ratio)
    {
        const auto pixels = QTransform::fromScale(ratio, ratio).mapRect(box).toAlignedRect();
        origin = QPointF(pixels.topLeft()) / ratio;
        image = QImage(pixels.size(), QImage::Format_ARGB32_Premultiplied);
        image.setDevicePixelRatio(ratio);
        image.fill(Qt::transparent);
    }

    void paint(QPainter& painter) const { painter.drawImage(origin, image); }

    /// The image's top left corner, in the box's coordinates.
    QPointF origin;
    QImage image;
};

} // namespace leaseline::ui
