#pragma once

#include "ui/export/sheets.h"

#include <QWidget>

namespace leaseline::ui {

/// A report's sheets, one below the other, as wide as the widget.
class ReportPreview : public QWidget {
public:
    explicit ReportPreview(const Theme& theme);

    void showSheets(Sheets sheets);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QRectF boxOf(size_t sheet) const;

    const Theme& m_theme;
    std::optional<Sheets> m_sheets;
};

} // namespace leaseline::ui
