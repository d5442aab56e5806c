#include "ui/export/pieces.h"

#include "ui/drawing.h"

#include <QPainter>

#include <numeric>

namespace leaseline::ui {

using report::Document;

namespace {

constexpr int bodyPixels = 12;
constexpr double cellSpacing = 10;
/// A chart is drawn this much smaller than on screen.
constexpr double chartScale = 0.82;

std::shared_ptr<QTextLayout> wrapForPdf(const QString& text, const QFont& font, double width,
                                        Qt::Alignment alignment = Qt::AlignLeft, qsizetype boldLength = 0)
{
    return wrapText(text, selectable(font), width, alignment, boldLength);
}

double widthInPdf(const QString& text, const QFont& font)
{
    return std::ceil(QFontMetricsF(selectable(font)).horizontalAdvance(text));
}

/// Each column gets what it needs. If that is too much, the widest ones give way; if it leaves room, all share it.
std::vector<double> columnWidthsOf(const Document::Table& table, double width)
{
    std::vector<double> widths;
    for (qsizetype column = 0; column < table.header.size(); ++column) {
        double widest = widthInPdf(table.header[column], uiFont(11));
        for (size_t row = 0; row < table.rows.size(); ++row)
            widest = std::max(widest, widthInPdf(table.rows[row][column],
                                                 uiFont(bodyPixels, table.levelAt(row, size_t(column)) > Level::Neutral
                                                                        ? QFont::DemiBold
                                                                        : QFont::Normal)));
        widths.push_back(widest + 2 + (table.endsInBadges && column + 1 == table.header.size() ? 12 : 0));
    }
    const double room = width - cellSpacing * double(widths.size() - 1);
    const auto total = [&] { return std::accumulate(widths.begin(), widths.end(), 0.0); };
    for (double most = room; total() > room; most -= 2) {
        for (auto& each : widths)
            each = std::min(each, most);
    }
    const double spare = (room - total()) / double(widths.size());
    for (auto& each : widths)
        each += spare;
    return widths;
}

class Typesetter {
public:
    Typesetter(double width, const Theme& theme, std::function<Page(const Document::Picture&)> chartOf)
        : m_width(width)
        , m_theme(theme)
        , m_chartOf(std::move(chartOf))
    {
    }

    std::vector<Piece> pieces;

    void addTitle(const Document& document)
    {
        addText(document.title, {uiFont(23, QFont::Bold), m_theme.text}, 0, true);
        addText(document.subtitle, {uiFont(11), m_theme.muted}, 2, true);
        pieces.push_back({5,
                          [colour = m_theme.border](QPainter& painter, const QRectF& box) {
                              painter.fillRect(QRectF(box.topLeft(), QSizeF(box.width(), 1)), colour);
                          },
                          7});
    }

    void operator()(const Document::Heading& heading)
    {
        addText(heading.text, {uiFont(heading.isMinor ? 13 : 15, QFont::DemiBold), m_theme.text}, 14, true);
    }

    void operator()(const Document::Paragraph& paragraph)
    {
        addText(QString(paragraph.lead + ' ' + paragraph.text).trimmed(),
                {uiFont(paragraph.isMuted ? 11 : bodyPixels), paragraph.isMuted ? m_theme.muted : m_theme.text}, 3,
                false, paragraph.lead.size());
    }

    void operator()(const Document::Table& table)
    {
        const auto widths = columnWidthsOf(table, m_width);
        const auto header = std::make_shared<const Piece>(rowOf(table, std::nullopt, widths));
        pieces.push_back(*header);
        for (size_t row = 0; row < table.rows.size(); ++row) {
            pieces.push_back(rowOf(table, row, widths));
            pieces.back().header = header;
            // A short table stays whole.
            pieces.back().staysWithNext = row + 1 < table.rows.size() && (row == 0 || table.rows.size() < 6);
        }
    }

    void operator()(const std::vector<Document::Tile>& tiles)
    {
        for (const auto& tile : tiles)
            (*this)(Document::Paragraph{.text = tile.value + " (" + tile.note + ')', .lead = tile.title});
    }

    void operator()(const std::vector<Document::Step>& steps)
    {
        constexpr double indent = 76;
        if (!pieces.empty())
            pieces.back().staysWithNext = true;
        for (const auto& step : steps) {
            const bool isFirst = &step == &steps.front();
            const bool isLast = &step == &steps.back();
            const double split = step.detail.isEmpty() ? m_width - indent
                                 : step.text.isEmpty() ? 0
                                                       : std::min(widthInPdf(step.text, uiFont(bodyPixels)) + 12,
                                                                  (m_width - indent) * 0.6);
            const auto text = wrapForPdf(step.text, uiFont(bodyPixels), split);
            const auto detail = wrapForPdf(step.detail, uiFont(11), m_width - indent - split);
            const auto draw = [=, theme = m_theme](QPainter& painter, const QRectF& box) {
                const QPointF dot(box.left() + indent - 14, box.top() + 9.5);
                const bool isCause = isFirst || (step.lead.isEmpty() && !step.text.isEmpty());
                painter.fillRect(QRectF(QPointF(dot.x() - 0.75, isFirst ? dot.y() : box.top()),
                                        QPointF(dot.x() + 0.75, isLast ? dot.y() : box.bottom())),
                                 theme.border);
                fillRounded(painter, {dot.x() - 3.5, dot.y() - 3.5, 7, 7}, isCause ? theme.red : theme.hatch, 3.5);
                drawLine(painter, {box.left(), box.top() + 1, indent - 24, 17}, step.lead,
                         {uiFont(11, isCause ? QFont::DemiBold : QFont::Normal), isCause ? theme.red : theme.muted},
                         Qt::AlignRight);
                painter.setPen(theme.text);
                text->draw(&painter, box.topLeft() + QPointF(indent, 2));
                painter.setPen(theme.muted);
                detail->draw(&painter, box.topLeft() + QPointF(indent + split, 3));
            };
            pieces.push_back({std::max(heightOf(*text), heightOf(*detail)) + 1, draw, isFirst ? 3.0 : 0.0, true});
        }
    }

    void operator()(const Document::Picture& picture)
    {
        const auto chart = m_chartOf(picture);
        const auto draw = [chart](QPainter& painter, const QRectF& box) {
            painter.save();
            painter.translate(box.topLeft());
            painter.scale(chartScale, chartScale);
            chart.drawBody(painter, {QPointF(), box.size() / chartScale});
            painter.restore();
        };
        const double least = chart.leastHeightAt(m_width / chartScale) * chartScale;
        pieces.push_back({.height = least + 30, .draw = draw, .spaceBefore = 4, .mostHeight = least * 1.6});
    }

private:
    void addText(const QString& text, const TextStyle& style, double spaceBefore, bool staysWithNext,
                 qsizetype boldLength = 0)
    {
        const auto layout = wrapForPdf(text, style.font, m_width, Qt::AlignLeft, boldLength);
        const int lines = layout->lineCount();
        for (int index = 0; index < lines; ++index) {
            const auto draw = [layout, index, colour = style.colour](QPainter& painter, const QRectF& box) {
                painter.setPen(colour);
                layout->lineAt(index).draw(&painter, box.topLeft() - QPointF(0, layout->lineAt(index).y()));
            };
            // No line of a paragraph stands alone on a sheet.
            pieces.push_back({layout->lineAt(index).height() + 2, draw, index == 0 ? spaceBefore : 0,
                              staysWithNext || (index + 1 < lines && (index == 0 || index + 2 == lines))});
        }
    }

    /// Without a row, the header.
    Piece rowOf(const Document::Table& table, std::optional<size_t> row, const std::vector<double>& widths) const
    {
        struct Cell {
            std::shared_ptr<QTextLayout> text;
            double left = 0;
            QColor colour;
        };
        const auto& texts = row ? table.rows[*row] : table.header;
        const bool hasBadge = row && table.endsInBadges;
        std::vector<Cell> cells;
        double left = 0;
        double height = 0;
        for (size_t column = 0; column + (hasBadge ? 1 : 0) < widths.size(); ++column) {
            const auto level = row ? table.levelAt(*row, column) : Level::Neutral;
            const auto text =
                wrapForPdf(texts[qsizetype(column)],
                           uiFont(row ? bodyPixels : 11, level > Level::Neutral ? QFont::DemiBold : QFont::Normal),
                           widths[column], table.numberColumns.contains(column) ? Qt::AlignRight : Qt::AlignLeft);
            cells.push_back({text, left, level ? m_theme.inkOf(*level) : m_theme.text});
            left += widths[column] + cellSpacing;
            height = std::max(height, heightOf(*text));
        }
        const auto badgeLevel = hasBadge ? table.levelAt(*row, widths.size() - 1) : std::nullopt;
        const auto draw = [=, theme = m_theme](QPainter& painter, const QRectF& box) {
            for (const auto& cell : cells) {
                painter.setPen(cell.colour);
                cell.text->draw(&painter, box.topLeft() + QPointF(cell.left, 3));
            }
            if (badgeLevel)
                theme.drawBadge(painter, {box.right(), box.top() + 10.5}, texts.last(), *badgeLevel);
            painter.fillRect(QRectF(box.left(), box.bottom() - 0.7, box.width(), 0.7), row ? theme.grid : theme.border);
        };
        return {height + 4.5, draw, row ? 0.0 : 2.0, !row};
    }

    double m_width;
    const Theme& m_theme;
    std::function<Page(const Document::Picture&)> m_chartOf;
};

} // namespace

std::vector<Piece> piecesOf(const Document& document, double width, const Theme& theme,
                            const std::function<Page(const Document::Picture&)>& chartOf)
{
    Typesetter typesetter(width, theme, chartOf);
    typesetter.addTitle(document);
    for (const auto& block : document.blocks)
        std::visit(typesetter, block);
    return typesetter.pieces;
}

} // namespace leaseline::ui
