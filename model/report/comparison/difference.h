#pragma once

#include "model/report/status/level.h"
#include "model/report/verdicts/figurepath.h"
#include "model/report/verdicts/namedfigures.h"

namespace leaseline::report {

/// One figure of a run, against the same figure of the baseline's runs.
class Difference {
public:
    /// `Higher` and `Lower` are for a figure that has no better way.
    enum class Outcome { Unknown, NoClearChange, Better, Worse, Higher, Lower };

    /// A run that had no failover has no value for a figure of failovers: leave it out, or give nothing.
    Difference(ComparedFigure figure, std::vector<FigureValue> baseline, const std::optional<FigureValue>& run);

    const ComparedFigure& figure() const { return m_figure; }
    Outcome outcome() const { return m_outcome; }
    bool hasAnyValue() const { return m_baseline.value.isDouble() || m_run.value.isDouble(); }

    /// `24 s (23 s to 26 s)`.
    QString baselineText() const;
    QString runText() const;
    /// `+2 s`, or `at least +2 s` if the run's value is a bound.
    QString differenceText() const;
    /// `worse by 15%`.
    QString outcomeText() const;
    Level level() const;
    /// Scripts rely on its keys.
    QJsonObject toJson() const;

private:
    Outcome judge(size_t baselineRuns) const;
    /// The run's value less the baseline's, unless either proves nothing or both are bounds.
    std::optional<double> change() const;
    QString textOf(const FigureValue& value, bool applies) const;

    ComparedFigure m_figure;
    /// The median.
    FigureValue m_baseline;
    FigureValue m_run;
    bool m_appliesToBaseline;
    bool m_appliesToRun;
    /// The lowest and the highest of the baseline's runs, if there are several.
    std::optional<std::pair<double, double>> m_range;
    /// Says if some of the baseline's runs have no value.
    QString m_remark;
    Outcome m_outcome = Outcome::Unknown;
};

/// How a clear change is told from noise, in a sentence.
QString describeNoise(size_t baselineRuns);

} // namespace leaseline::report
