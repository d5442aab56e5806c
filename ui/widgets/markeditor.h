#pragma once

#include "model/observation/mark.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace leaseline::ui {

/// A bar in which a mark gets its text, while the timeline goes on below it.
class MarkEditor : public QFrame {
    Q_OBJECT

public:
    MarkEditor();

    /// `when` is the mark's time, as text.
    void edit(const Mark& mark, const QString& when);

signals:
    /// A mark without text is to be removed.
    void edited(const leaseline::Mark& mark);
    void closed();

protected:
    bool event(QEvent* event) override;

private:
    void finish(const std::optional<QString>& text);

    Mark m_mark;
    QLabel* m_when;
    QLineEdit* m_text;
    QCheckBox* m_phase;
    QPushButton* m_remove;
};

} // namespace leaseline::ui
