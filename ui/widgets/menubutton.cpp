#include "ui/widgets/menubutton.h"

#include <QPainter>

namespace leaseline::ui {

MenuButton::MenuButton(const QString& name, QMenu* menu)
{
    // The style sheet leaves room for the arrow.
    setObjectName("menuButton");
    setAccessibleName(name);
    setText(name);
    setMenu(menu);
    setPopupMode(InstantPopup);
}

void MenuButton::paintEvent(QPaintEvent* event)
{
    QToolButton::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().buttonText(), 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.translate(width() - 15, height() / 2.0);
    painter.drawPolyline(QPolygonF{{-3, -1}, {0, 2}, {3, -1}});
}

} // namespace leaseline::ui
