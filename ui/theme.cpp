#include "ui/theme.h"

#include "ui/drawing.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>

namespace leaseline::ui {

namespace {

const char* const styleSheet = R"(
QMenuBar, QToolBar { background: @surface; border: none; }
QMenuBar::item { padding: 4px 10px; background: transparent; }
QMenuBar::item:selected { background: @selection; }
QToolBar { border-bottom: 1px solid @border; padding: 0 8px 4px 8px; spacing: 5px; }
QToolBar::separator { background: transparent; width: 8px; }
QToolBar QToolButton, QPushButton {
    background: @surface; border: 1px solid @border; border-radius: 5px; padding: 5px 10px; color: @text; }
QToolBar QToolButton:hover, QPushButton:hover { border-color: @muted; }
QToolBar QToolButton:focus, QPushButton:focus { border-color: @blue; }
QToolBar QToolButton:checked { background: @selection; color: @blue; border-color: @selection; }
QToolBar QToolButton:disabled, QPushButton:disabled, QComboBox:disabled, QLineEdit:disabled, QSpinBox:disabled,
QDoubleSpinBox:disabled { color: @hatch; }
QPushButton:default:enabled { background: @selection; color: @blue; border-color: @blue; }
QMenu { background: @surface; border: 1px solid @border; padding: 4px; }
QMenu::item { padding: 5px 24px 5px 14px; border-radius: 4px; }
QMenu::item:selected { background: @selection; }
QMenu::item:disabled { color: @hatch; }
QMenu::separator { height: 1px; background: @border; margin: 4px 8px; }
QToolTip { background: @surface; color: @text; border: 1px solid @hatch; padding: 3px; }
QToolBar QToolButton { padding: 3px 9px; }
QToolBar QToolButton#menuButton { padding-right: 21px; }
QToolButton::menu-indicator { image: none; width: 0; }
QFrame#card { background: @surface; border: 1px solid @border; border-radius: 6px; }
QTabWidget::pane { border: none; border-top: 1px solid @border; }
QTabWidget::tab-bar { left: 6px; }
QTabBar::tab { background: transparent; color: @muted; padding: 8px 1px 6px 1px; margin: 0 5px;
    border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @blue; border-bottom-color: @blue; }
QTabBar::tab:selected:focus { background: @selection; }
QTabBar#views::tab { padding: 6px 12px 5px 2px; }
QListView, QTableView { background: @surface; border: none; outline: none; }
QHeaderView::section { background: @surface; color: @muted; border: none; border-bottom: 1px solid @border;
    padding: 4px 14px 4px 4px; }
QComboBox, QSpinBox, QDoubleSpinBox { min-height: 24px; }
QLineEdit, QPlainTextEdit { background: @surface; border: 1px solid @border; border-radius: 5px; padding: 4px 6px; }
QLineEdit:focus, QPlainTextEdit:focus { border-color: @blue; }
QSplitter::handle { background: transparent; }
QStatusBar, QStatusBar QLabel { color: @muted; }
QStatusBar::item { border: none; }
QScrollBar:vertical { background: transparent; width: 10px; margin: 2px; }
QScrollBar:horizontal { background: transparent; height: 10px; margin: 2px; }
QScrollBar::handle { background: @hatch; border-radius: 3px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { height: 0; width: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)";

} // namespace

const Theme& Theme::light()
{
    static const Theme theme{.window = 0xf4f5f8,
                             .surface = 0xffffff,
                             .border = 0xdadee6,
                             .grid = 0xeceef3,
                             .text = 0x1b2333,
                             .muted = 0x636d82,
                             .hatch = 0xb4bbc9,
                             .selection = 0xe2eefb,
                             .sky = 0x56b4e9,
                             .blue = 0x0072b2,
                             .green = 0x009e57,
                             .amber = 0xe69f00,
                             .purple = 0x882082,
                             .grey = 0xa5a5a0,
                             .red = 0xc8401e,
                             .onColour = 0xffffff};
    return theme;
}

const Theme& Theme::dark()
{
    static const Theme theme{.window = 0x12151c,
                             .surface = 0x1a1f29,
                             .border = 0x323a4a,
                             .grid = 0x272e3b,
                             .text = 0xe7eaf0,
                             .muted = 0x9aa4b8,
                             .hatch = 0x566078,
                             .selection = 0x213650,
                             .sky = 0x9fc8f1,
                             .blue = 0x4b8ae0,
                             .green = 0x35cf72,
                             .amber = 0xf0b232,
                             .purple = 0xb867a0,
                             .grey = 0x808070,
                             .red = 0xf0714f,
                             .onColour = 0x10141b};
    return theme;
}

QColor Theme::colourOf(Ink ink) const
{
    return std::array{sky, blue, text, grey, green, amber, purple}.at(size_t(ink));
}

QColor Theme::colourOf(Level level) const
{
    return std::array{muted, green, amber, red}.at(size_t(level));
}

QColor Theme::inkOf(Level level) const
{
    const bool isOnLight = surface.lightness() > 128;
    return colourOf(level).darker(!isOnLight ? 100 : level == Level::Warning ? 160 : level == Level::Good ? 125 : 100);
}

QColor Theme::tint(const QColor& colour, float share) const
{
    return QColor::fromRgbF(std::lerp(surface.redF(), colour.redF(), share),
                            std::lerp(surface.greenF(), colour.greenF(), share),
                            std::lerp(surface.blueF(), colour.blueF(), share));
}

double Theme::drawBadge(QPainter& painter, QPointF end, const QString& word, Level level) const
{
    const auto font = uiFont(11, QFont::DemiBold);
    const double width = widthOf(word, font) + 13;
    const QRectF box(end.x() - width, end.y() - 8.5, width, 17);
    fillRounded(painter, box, tint(colourOf(level), 0.16F), 8.5);
    drawLine(painter, box, word, {font, inkOf(level)}, Qt::AlignHCenter);
    return width;
}

QColor Theme::hostColour(qsizetype index) const
{
    const std::array colours{blue, green, purple, amber, sky, text, grey};
    return colours.at(size_t(index) % colours.size());
}

QColor Theme::textOn(const QColor& background)
{
    return qGray(background.rgb()) > 135 ? light().text : QColor(Qt::white);
}

void Theme::drawLevel(QPainter& painter, QPointF centre, Level level) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    const bool isOutline = level == Level::Good || level == Level::Neutral;
    painter.setPen(isOutline ? QPen(colourOf(level), 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin) : Qt::NoPen);
    painter.setBrush(isOutline ? QBrush() : colourOf(level));
    switch (level) {
    case Level::Neutral: painter.drawEllipse(QPointF(), 3.5, 3.5); break;
    case Level::Good: painter.drawPolyline(QPolygonF({{-4, 0.5}, {-1.2, 3.2}, {4, -3}})); break;
    case Level::Warning: painter.drawPolygon(QPolygonF({{0, -5}, {5.5, 4.5}, {-5.5, 4.5}})); break;
    case Level::Bad: painter.drawPolygon(QPolygonF({{0, -5.5}, {5.5, 0}, {0, 5.5}, {-5.5, 0}})); break;
    }
    painter.restore();
}

void Theme::apply() const
{
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle("Fusion");
    QApplication::setFont(uiFont(13));
    QPalette palette(text, surface, surface, border, border, text, text, surface, window);
    palette.setColor(QPalette::Highlight, selection);
    palette.setColor(QPalette::HighlightedText, text);
    palette.setColor(QPalette::PlaceholderText, muted);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, hatch);
    QApplication::setPalette(palette);

    QString sheet = styleSheet;
    for (const auto& [name, colour] : {std::pair("@surface", surface),
                                       {"@border", border},
                                       {"@text", text},
                                       {"@muted", muted},
                                       {"@hatch", hatch},
                                       {"@selection", selection},
                                       {"@blue", surface.lightness() < 128 ? sky : blue}})
        sheet.replace(name, colour.name());
    qApp->setStyleSheet(sheet);
}

QFont uiFont(int pixels, QFont::Weight weight)
{
    static const QString family = [] {
        // The relocatable archive brings its own.
        for (const auto& file :
             QDir(QCoreApplication::applicationDirPath() + "/../share/leaseline/fonts").entryInfoList(QDir::Files))
            QFontDatabase::addApplicationFont(file.filePath());
        return QFontDatabase::families().contains("Inter")
                   ? "Inter"
                   : QFontDatabase::systemFont(QFontDatabase::GeneralFont).family();
    }();
    // Fonts are cached, because a QFont that is reused keeps its font engine loaded.
    // NOLINTNEXTLINE(*-non-const-global-variables): never destroyed, since fonts must not outlive the application
    static auto& fonts = *new std::map<std::pair<int, QFont::Weight>, QFont>;
    const auto [entry, isNew] = fonts.try_emplace({pixels, weight}, family);
    auto& font = entry->second;
    if (!isNew)
        return font;
    font.setStyleHint(QFont::SansSerif, QFont::NoSubpixelAntialias);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    // Text that is hinted only vertically has the same width at every scale, so what fits on screen fits in a picture.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

QColor withAlpha(QColor colour, float alpha)
{
    colour.setAlphaF(alpha);
    return colour;
}

} // namespace leaseline::ui
