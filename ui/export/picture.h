#pragma once

#include "model/analysis/timeline.h"
#include "model/base/result.h"
#include "ui/theme.h"

#include <QImage>

namespace leaseline::ui {

struct PictureOptions {
    /// The layout's size. The image has `scale` times as many pixels each way.
    QSize size{1600, 1000};
    double scale = 1;
    QStringList optionalLanes;
};

/// The timeline laid out for a page, with a title and a key, so that it stands alone.
QImage renderPicture(const analysis::Timeline& timeline, Span range, const Theme& theme, const PictureOptions& options);

/// Writes a PNG, all or nothing: a failure leaves an existing file as it was.
std::optional<Error> savePicture(const QImage& picture, const QString& path);

} // namespace leaseline::ui
