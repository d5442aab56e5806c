#pragma once

#include "model/report/status/level.h"

#include <QColor>
#include <QFont>

#include <array>

class QPainter;

namespace leaseline::ui {

/// Each level has a shape as well as a colour.
using report::Level;

/// Colours that series ask for by name. They stay apart for readers with any common kind of colour blindness.
enum class Ink { Sky, Blue, Text, Grey, Green, Amber, Purple };

struct Theme {
    QColor window;
    QColor surface;
    QColor border;
    QColor grid;
    QColor text;
    QColor muted;
    QColor hatch;
    QColor selection;
    QColor sky;
    QColor blue;
    QColor green;
    QColor amber;
    QColor purple;
    QColor grey;
    QColor red;
    /// For text on a flag.
    QColor onColour;

    static const Theme& light();
    static const Theme& dark();

    QColor colourOf(Ink ink) const;
    QColor colourOf(Level level) const;
    /// Darker or lighter than that, so that it can be read as text.
    QColor inkOf(Level level) const;
    /// The surface with this share of the colour. It is opaque, so that no line shows through it.
    QColor tint(const QColor& colour, float share) const;
    QColor hostColour(qsizetype index) const;
    /// The text colour, dark or light, that is easier to read on this background.
    static QColor textOn(const QColor& background);

    /// A tick, a triangle, a diamond or a ring, about 10 pixels wide.
    void drawLevel(QPainter& painter, QPointF centre, Level level) const;

    /// A word on a tint of the level's colour. `end` is the middle of its right side. Returns its width.
    double drawBadge(QPainter& painter, QPointF end, const QString& word, Level level) const;
    /// Styles all widgets.
    void apply() const;
};

/// Sized in pixels, so that a picture looks the same on every device.
QFont uiFont(int pixels, QFont::Weight weight = QFont::Normal);

QColor withAlpha(QColor colour, float alpha);

} // namespace leaseline::ui
