#pragma once

#include "model/report/formats/document.h"
#include "model/report/verdicts/figurepath.h"

#include <QJsonObject>

namespace leaseline::report {

struct Verdict {
    QString requirement;
    bool holds = false;
    FigureValue figure;
    /// Of the sources that the figure rests on.
    std::map<Source, double> coverage;

    /// `it is 0.014; coverage: scheduler 86%`.
    QString grounds() const;
    QString toText() const;
    QJsonObject toJson() const;
};

/// A limit on a figure, such as `scheduling.attemptLatency.p99 < 0.1`. It holds only if the data proves it.
class Requirement {
public:
    static Result<Requirement> parse(const QString& text);

    Verdict judge(const analysis::Summary& summary, const Timeline& timeline) const;

private:
    bool isMetBy(const FigureValue& figure) const;

    QString m_text;
    FigurePath m_figure;
    QString m_relation;
    QJsonValue m_limit;
};

} // namespace leaseline::report
