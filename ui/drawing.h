#pragma once

#include <QPainter>
#include <QPixmap>

namespace leaseline::ui {

struct TextStyle {
    QFont font;
    QColor colour;
};

// Text is for the GUI thread alone, and its font must be a `uiFont`.
double widthOf(const QString& text, const QFont& font);

/// One line of plain text, centred vertically, and elided if the box is too narrow.
void drawLine(QPainter& painter, const QRectF& box, const QString& text, const TextStyle& style,
              Qt::Alignment alignment = Qt::AlignLeft, Qt::TextElideMode elide = Qt::ElideRight);

void fillRounded(QPainter& painter, const QRectF& box, const QColor& colour, double radius);

/// Diagonal lines, cut to the box by geometry, so that they stay sharp at any scale.
void drawHatch(QPainter& painter, const QRectF& box, const QColor& colour);

/// Escapes text for a tooltip, which would otherwise render anything that looks like HTML.
QString plainTooltip(const QString& text);

/// Escapes text for a menu or a button, where an ampersand would mark a shortcut.
QString escapeAmpersands(const QString& text);

/// A long host name without its domain, unless it is an address or another of these hosts would read the same.
QString shortHost(const QString& host, const QStringList& hosts);

} // namespace leaseline::ui
