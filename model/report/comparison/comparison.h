#pragma once

#include "model/report/comparison/difference.h"
#include "model/report/comparison/setup.h"
#include "model/report/verdicts/requirement.h"

namespace leaseline::report {

/// One run or more against a baseline of one run or more, figure by figure.
class Comparison {
public:
    /// Each run is held in memory.
    static constexpr qsizetype mostRuns = 12;

    struct Run {
        /// Its file's name.
        QString name;
        std::shared_ptr<const Timeline> timeline;
        Span range;

        /// When the scheduler's first new leader in the range took over.
        std::optional<Instant> firstFailover() const;
    };

    /// The first runs are the baseline, and at least one must follow them. Below, `run` is such a one's place in
    /// `runs`.
    explicit Comparison(std::vector<Run> runs, size_t baselineRuns = 1);

    /// Short names for files, which always differ.
    static QStringList namesOf(const QStringList& paths);

    const std::vector<Run>& runs() const { return m_runs; }
    size_t baselineRuns() const { return m_baselineRuns; }
    size_t lastRun() const { return m_runs.size() - 1; }
    const analysis::Summary& summaryOf(size_t run) const { return m_measured.at(run).summary; }
    QString baselineName() const;
    QString title() const;

    /// Without the figures that no run has, such as those of an etcd that is hidden.
    std::vector<Difference> differencesOf(size_t run) const;
    Setup::Changes changesOf(size_t run) const;
    Verdict judge(const Requirement& requirement, size_t run) const;

    /// A figure's name, its two values, their difference, and the verdict on that.
    Document::Table table(size_t run) const;
    Document toDocument(const std::vector<Requirement>& requirements = {}) const;
    QString toText(const std::vector<Requirement>& requirements = {}) const;
    /// Scripts rely on its keys.
    QJsonObject toJson(const std::vector<Requirement>& requirements = {}) const;

private:
    struct Measured {
        analysis::Summary summary;
        Setup setup;
        /// For each of `comparedFigures`. Nothing for a figure of failovers, if the run is known to have had none.
        std::vector<std::optional<FigureValue>> values;
    };

    static Measured measure(const Run& run);
    std::vector<Difference> allDifferencesOf(size_t run) const;

    std::vector<Run> m_runs;
    size_t m_baselineRuns;
    std::vector<Measured> m_measured;
};

} // namespace leaseline::report
