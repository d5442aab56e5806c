#pragma once

#include "model/report/formats/document.h"
#include "ui/export/page.h"
#include "ui/export/pieces.h"

namespace leaseline::ui {

enum class Paper { A4, Letter };

/// A report laid out on sheets of paper. The PDF and the preview draw with this. It needs the GUI thread.
class Sheets {
public:
    Sheets(const report::Document& document, Paper paper, const Theme& theme,
           const std::function<Page(const report::Document::Picture&)>& chartOf);

    size_t count() const { return m_sheets.size(); }
    /// In units of 1/96 inch.
    QSizeF size() const;
    void paint(QPainter& painter, size_t sheet) const;
    QByteArray toPdf() const;

private:
    Paper m_paper;
    Theme m_theme;
    QString m_title;
    QString m_footer;
    /// Each piece with its box.
    std::vector<std::vector<std::pair<Piece, QRectF>>> m_sheets;
};

} // namespace leaseline::ui
