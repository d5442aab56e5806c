#pragma once

#include <QToolButton>

namespace leaseline::ui {

/// A tool button that opens a menu. Its arrow is drawn, since not every font has one.
class MenuButton : public QToolButton {
public:
    MenuButton(const QString& name, QMenu* menu);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace leaseline::ui
