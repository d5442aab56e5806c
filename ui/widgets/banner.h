#pragma once

#include "ui/theme.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace leaseline::ui {

/// A message above the timeline, with its buttons. No modal box interrupts a load test.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner(const Theme& theme, const QString& name);

    /// Empty text hides it.
    void setMessage(Level level, const QString& text, const QString& button = {}, const QString& offer = {});

signals:
    void clicked();
    /// The button that stands before the other.
    void offerTaken();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& m_theme;
    Level m_level = Level::Neutral;
    QLabel* m_text;
    QPushButton* m_offer;
    QPushButton* m_button;
};

} // namespace leaseline::ui
