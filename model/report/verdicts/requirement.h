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
    /// The baseline's value, if the limit is relative to that, and the limit that follows from it.
    std::optional<FigureValue> baseline;
    QJsonValue limit;
    QString path;
    QString relation;

    /// Whether the data shows that it does not hold, and does not merely fail to prove it.
    bool isDisproved() const;

    /// `it is 0.014; coverage: scheduler 86%`.
    QString grounds() const;
    QString toText() const;
    QJsonObject toJson() const;
};

/// A limit on a figure, such as `scheduling.attemptLatency.p99 < 0.1`. It holds only if the data proves it.
class Requirement {
public:
    /// With `hasBaseline`, the limit may be such as `baseline + 10%`.
    static Result<Requirement> parse(const QString& text, bool hasBaseline = false);
    static Result<std::vector<Requirement>> parseAll(const QStringList& texts, bool hasBaseline = false);

    const FigurePath& figure() const { return m_figure; }
    /// `baseline` is the figure's value there. Only a relative limit needs it.
    Verdict judge(const analysis::Summary& summary, const Timeline& timeline, const FigureValue& baseline = {}) const;

private:
    struct Relative {
        double factor = 1;
        double offset = 0;
    };

    static std::optional<Relative> relativeFrom(const QString& text, const FigurePath& figure);

    QString m_text;
    QString m_path;
    FigurePath m_figure;
    QString m_relation;
    QJsonValue m_limit;
    std::optional<Relative> m_relative;
};

} // namespace leaseline::report
