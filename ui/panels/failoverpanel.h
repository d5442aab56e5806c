#pragma once

#include "model/analysis/figures/failover.h"
#include "ui/theme.h"

#include <QWidget>

namespace leaseline::ui {

/// One failover: what happened, a bar of its phases, and its figures.
class FailoverPanel : public QWidget {
public:
    explicit FailoverPanel(const Theme& theme);

    void showFailover(const analysis::Failover& failover, const Timeline& timeline);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawPhases(QPainter& painter, const QRectF& box) const;

    const Theme& m_theme;
    QString m_title;
    QString m_story;
    /// Seconds without a leader, until the first bind, and of draining.
    std::array<double, 3> m_phases{};
    std::vector<std::pair<QString, QString>> m_figures;
};

} // namespace leaseline::ui
