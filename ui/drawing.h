#pragma once

#include <QPainter>
#include <QPixmap>
#include <QTextLayout>

#include <memory>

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

/// For a PDF. Inter swaps signs that stand beside digits for glyphs with no character, which a selection would lose.
QFont selectable(QFont font);

/// Plain text, broken into lines of that width. The first line's top left corner is at 0,0.
std::shared_ptr<QTextLayout> wrapText(const QString& text, const QFont& font, double width,
                                      Qt::Alignment alignment = Qt::AlignLeft, qsizetype boldLength = 0);
double heightOf(const QTextLayout& layout);
/// Gives the height, and without a painter only that.
double drawWrapped(QPainter* painter, QPointF at, double width, const QString& text, const TextStyle& style);

void fillRounded(QPainter& painter, const QRectF& box, const QColor& colour, double radius);

/// Diagonal lines, cut to the box by geometry, so that they stay sharp at any scale.
void drawHatch(QPainter& painter, const QRectF& box, const QColor& colour);

/// For a new main window: large, but with room on its screen for the title bar.
QSize sizeOnScreen(const QWidget& window);

/// Escapes text for a tooltip, which would otherwise render anything that looks like HTML.
QString plainTooltip(const QString& text);

/// Escapes text for a menu or a button, where an ampersand would mark a shortcut.
QString escapeAmpersands(const QString& text);

/// A long host name without its domain, unless it is an address or another of these hosts would read the same.
QString shortHost(const QString& host, const QStringList& hosts);

} // namespace leaseline::ui
