#pragma once

#include "model/report/status/tiles.h"
#include "ui/theme.h"

#include <QTabBar>

namespace leaseline::ui {

/// A tab for each view, with a dot if something in it is wrong. At its right it names the range of the figures.
class ViewBar : public QTabBar {
public:
    explicit ViewBar(const Theme& theme);

    report::View view() const { return report::View(currentIndex()); }
    /// The caption has several forms, the longest first.
    void showRange(const QStringList& captions, const std::map<report::View, report::Trouble>& trouble);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& m_theme;
    QStringList m_captions;
    std::map<report::View, report::Trouble> m_trouble;
};

} // namespace leaseline::ui
