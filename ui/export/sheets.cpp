#include "ui/export/sheets.h"

#include "ui/drawing.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

#include <span>

namespace leaseline::ui {

namespace {

constexpr double sheetMargin = 52;
constexpr double sheetTop = 44;

QPageSize pageSizeOf(Paper paper)
{
    return QPageSize(paper == Paper::A4 ? QPageSize::A4 : QPageSize::Letter);
}

/// Of the first piece and those that must stay with it.
double heightOfGroup(std::span<const Piece> pieces)
{
    double height = 0;
    for (const auto& piece : pieces) {
        height += piece.spaceBefore + piece.height;
        if (!piece.staysWithNext)
            break;
    }
    return height;
}

} // namespace

Sheets::Sheets(const report::Document& document, Paper paper, const Theme& theme,
               const std::function<Page(const report::Document::Picture&)>& chartOf)
    : m_paper(paper)
    , m_theme(theme)
    , m_title(document.title)
    , m_footer(document.source.isEmpty() ? "Leaseline" : "Leaseline · " + document.source)
    , m_sheets(1)
{
    const auto body = QRectF(QPointF(), size()).adjusted(sheetMargin, sheetTop, -sheetMargin, -sheetMargin);
    const auto pieces = piecesOf(document, body.width(), theme, chartOf);
    double top = body.top();
    const auto place = [&](const Piece& piece) {
        top += m_sheets.back().empty() ? 0 : piece.spaceBefore;
        const double height = std::max(piece.height, std::min(piece.mostHeight, body.bottom() - top));
        m_sheets.back().emplace_back(piece, QRectF(body.left(), top, body.width(), height));
        top += height;
    };
    for (size_t index = 0; index < pieces.size(); ++index) {
        const auto& piece = pieces[index];
        const double group = heightOfGroup(std::span(pieces).subspan(index));
        if (!m_sheets.back().empty()
            && top + (group < body.height() ? group : piece.spaceBefore + piece.height) > body.bottom()) {
            m_sheets.emplace_back();
            top = body.top();
            if (piece.header)
                place(*piece.header);
        }
        place(piece);
    }
}

QSizeF Sheets::size() const
{
    return pageSizeOf(m_paper).size(QPageSize::Inch) * 96;
}

void Sheets::paint(QPainter& painter, size_t sheet) const
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.fillRect(QRectF(QPointF(), size()), m_theme.surface);
    for (const auto& [piece, box] : m_sheets.at(sheet))
        piece.draw(painter, box);
    const QRectF footer(sheetMargin, size().height() - 42, size().width() - 2 * sheetMargin, 16);
    const TextStyle style{uiFont(10), m_theme.muted};
    drawLine(painter, footer.adjusted(0, 0, -80, 0), m_footer, style);
    drawLine(painter, footer, QString("%1 of %2").arg(sheet + 1).arg(count()), style, Qt::AlignRight);
}

QByteArray Sheets::toPdf() const
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(m_title);
    pdf.setCreator("Leaseline " LEASELINE_VERSION);
    pdf.setResolution(96);
    pdf.setPageSize(pageSizeOf(m_paper));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    for (size_t sheet = 0; sheet < count(); ++sheet) {
        if (sheet > 0)
            pdf.newPage();
        paint(painter, sheet);
    }
    painter.end();
    return buffer.data();
}

} // namespace leaseline::ui
