#pragma once

#include "ui/timeline/interaction/viewrange.h"
#include "ui/timeline/lanes/sidebyside.h"

#include <QFrame>

namespace leaseline::ui {

/// Two runs side by side, over their differences. The wheel and a drag move both.
class CompareView : public QFrame {
public:
    CompareView(const Theme& theme, ViewRange& range);

    void showComparison(const std::shared_ptr<const report::Comparison>& comparison, Alignment alignment);
    void showMessage(const QString& text);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF chartsBox() const;

    const Theme& m_theme;
    ViewRange& m_range;
    std::optional<SideBySide> m_charts;
    report::Document::Table m_table;
    /// Where a drag began, and the axis then.
    std::pair<double, TimeAxis> m_grip;
};

} // namespace leaseline::ui
