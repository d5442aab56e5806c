#include "ui/timeline/paint/cachedpicture.h"

#include <QPainter>
#include <QWidget>

#include <cmath>

namespace leaseline::ui {

const QPixmap& CachedPicture::get(const QWidget& widget, const QColor& background,
                                  const std::function<void(QPainter&)>& draw)
{
    const double ratio = widget.devicePixelRatio();
    const QSize size(int(std::ceil(widget.width() * ratio)), int(std::ceil(widget.height() * ratio)));
    if (m_pixmap.size() != size || m_pixmap.devicePixelRatio() != ratio) {
        m_pixmap = QPixmap(size);
        m_pixmap.setDevicePixelRatio(ratio);
        invalidate();
    }
    if (!std::exchange(m_isCurrent, true)) {
        m_pixmap.fill(background);
        QPainter painter(&m_pixmap);
        draw(painter);
    }
    return m_pixmap;
}

} // namespace leaseline::ui
