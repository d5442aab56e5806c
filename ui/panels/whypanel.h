#pragma once

#include "ui/panels/answers.h"
#include "ui/widgets/entrylist.h"

namespace leaseline::ui {

/// Rows that show where a pod's time went. Their keys start with `key`.
std::vector<Entry> stageEntries(const std::vector<report::PodStage>& stages, const QString& key);

/// A list whose rows may be headings, steps, bars and advice.
class StoryList : public EntryList {
public:
    StoryList(const Theme& theme, const QString& name, QString whenEmpty);
};

/// Tells each incident and bottleneck of the run. While that goes on the newest comes first, and then the worst.
class WhyPanel : public StoryList {
    Q_OBJECT

public:
    explicit WhyPanel(const Theme& theme);

    /// Null clears it.
    void showAnswers(std::shared_ptr<const Answers> answers);
    /// As if the one with this place among the happenings had been clicked.
    void choose(size_t happening);

signals:
    /// For a step: the view that has its evidence, and its time.
    void chosen(leaseline::Span span, std::optional<leaseline::report::View> view,
                std::optional<leaseline::Instant> time);

private:
    struct Target {
        size_t happening = 0;
        std::optional<report::View> view;
        std::optional<Instant> time;
    };

    void fill();
    void addDetails(std::vector<Entry>& entries, size_t index);
    void activate(const QString& key);

    std::shared_ptr<const Answers> m_answers;
    /// By the keys of the rows.
    std::map<QString, Target> m_targets;
    /// Only the first few and the one that was chosen show their details.
    QString m_chosenKey;
};

} // namespace leaseline::ui
