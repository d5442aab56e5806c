#pragma once

#include "ui/panels/answers.h"
#include "ui/widgets/entrylist.h"
#include "ui/widgets/tables.h"

#include <QTabWidget>

namespace leaseline::ui {

/// The summary of the range, its API calls, and its phases.
class FiguresPanel : public QTabWidget {
    Q_OBJECT

public:
    explicit FiguresPanel(const Theme& theme);

    /// Null clears it.
    void showAnswers(std::shared_ptr<const Answers> answers);

signals:
    void phaseChosen(leaseline::Span span);

private:
    void fill();

    std::shared_ptr<const Answers> m_answers;
    EntryList* m_range;
    SortedTable* m_calls;
    SortedTable* m_phases;
};

} // namespace leaseline::ui
