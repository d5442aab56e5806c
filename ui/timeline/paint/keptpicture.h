#pragma once

#include <QPixmap>

#include <functional>

class QWidget;

namespace leaseline::ui {

/// What a widget has drawn, to be copied until it is out of date. Its memory serves the next picture too.
class KeptPicture {
public:
    void outdate() { m_isCurrent = false; }
    bool isCurrent() const { return m_isCurrent; }

    /// `draw` fills it anew if it is out of date, or no longer fits the widget and its screen.
    const QPixmap& get(const QWidget& widget, const QColor& background, const std::function<void(QPainter&)>& draw);

private:
    QPixmap m_pixmap;
    bool m_isCurrent = false;
};

} // namespace leaseline::ui
