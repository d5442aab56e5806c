#include "ui/widgets/markeditor.h"

#include "model/base/text.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace leaseline::ui {

MarkEditor::MarkEditor()
    : m_when(new QLabel)
    , m_text(new QLineEdit)
    , m_phase(new QCheckBox("Starts a p&hase"))
    , m_remove(new QPushButton("Remove"))
{
    setObjectName("card");
    setAccessibleName("Mark");
    m_text->setAccessibleName("Text of the mark");
    m_text->setPlaceholderText("What happened, such as: load raised to 50 pods/s");
    m_text->setMaxLength(Mark::longestText);
    auto* save = new QPushButton("Save");
    auto* cancel = new QPushButton("Cancel");
    save->setDefault(true);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 8, 6);
    row->addWidget(m_when);
    row->addWidget(m_text, 1);
    row->addWidget(m_phase);
    for (auto* button : {save, m_remove, cancel})
        row->addWidget(button);

    const auto keep = [this] {
        const auto text = plainLine(m_text->text());
        finish(text.isEmpty() ? "mark" : text);
    };
    connect(m_text, &QLineEdit::returnPressed, this, keep);
    connect(save, &QPushButton::clicked, this, keep);
    connect(m_remove, &QPushButton::clicked, this, [this] { finish(QString()); });
    connect(cancel, &QPushButton::clicked, this, [this] { finish(std::nullopt); });
    hide();
}

void MarkEditor::edit(const Mark& mark, const QString& when)
{
    m_mark = mark;
    m_when->setText((mark.id == 0 ? "New mark at " : "Mark at ") + when);
    m_text->setText(mark.text);
    m_text->selectAll();
    m_phase->setChecked(mark.phaseEnd.has_value());
    m_remove->setVisible(mark.id != 0);
    show();
    m_text->setFocus();
}

bool MarkEditor::event(QEvent* event)
{
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return QFrame::event(event);
    event->accept();
    if (event->type() == QEvent::KeyPress)
        finish(std::nullopt);
    return true;
}

void MarkEditor::finish(const std::optional<QString>& text)
{
    hide();
    emit closed();
    if (text)
        emit edited({m_mark.id, m_mark.time, *text,
                     m_phase->isChecked() ? std::optional(m_mark.phaseEnd.value_or(stillOpen)) : std::nullopt});
}

} // namespace leaseline::ui
