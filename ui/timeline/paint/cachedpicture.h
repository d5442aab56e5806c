#pragma once

#include <QPixmap>

#include <functional>

class QWidget;

namespace leaseline::ui {

/// A cache of what a widget has drawn, which is copied to the screen until it is invalidated.
class CachedPicture {
public:
    void invalidate() { m_isCurrent = false; }
    bool isCurrent() const { return m_isCurrent; }

    /// Calls `draw` first if the cache was invalidated, or no longer fits the widget and its screen.
    const QPixmap& get(const QWidget& widget, const QColor& background, const std::function<void(QPainter&)>& draw);

private:
    QPixmap m_pixmap;
    bool m_isCurrent = false;
};

} // namespace leaseline::ui
