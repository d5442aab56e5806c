#pragma once

#include "model/report/status/happenings.h"
#include "model/report/status/tiles.h"
#include "ui/latesttask.h"
#include "ui/timeline/interaction/viewrange.h"

#include <QElapsedTimer>
#include <QTimer>

namespace leaseline::ui {

/// The questions, answered for one snapshot and one range. It never changes.
struct Answers {
    std::shared_ptr<const Timeline> timeline;
    analysis::Summary summary;
    bool isSelection = false;
    /// The range follows a live run.
    bool isPresent = false;
    std::map<report::View, report::Trouble> trouble;
    std::vector<report::PodStage> stages;

    /// These two are of the whole run. The second says why the first may lack some, or is empty.
    std::shared_ptr<const report::Happenings> happenings;
    QString caveat;

    /// `the last 5 min`, `the whole run, 4 min`, `10:00:30 to 10:01:00`.
    QString rangeName() const;
};

/// Keeps the answers up with the timeline and the view, off the GUI thread and at a small share of a core.
class Answerer : public QObject {
    Q_OBJECT

public:
    explicit Answerer(const ViewRange& range);

    /// Null drops all answers.
    void setTimeline(std::shared_ptr<const Timeline> timeline);
    /// Null until the first is ready.
    const std::shared_ptr<const Answers>& answers() const { return m_answers; }

signals:
    void answered();

private:
    void ask();

    const ViewRange& m_range;
    std::shared_ptr<const Timeline> m_timeline;
    std::shared_ptr<const Answers> m_answers;
    QTimer m_next;
    QElapsedTimer m_sinceAsked;
    /// How long new data waits, after an answer was asked for.
    Duration m_pause = 0s;
    bool m_isBusy = false;
    LatestTask m_task;
};

} // namespace leaseline::ui
