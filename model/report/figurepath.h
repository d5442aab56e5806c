#pragma once

#include "model/analysis/summary.h"
#include "model/base/result.h"

#include <QJsonValue>

namespace leaseline::report {

/// What a summary says of one figure.
struct FigureValue {
    /// Null if it is unknown.
    QJsonValue value;
    /// The true value may be more.
    bool isLowerBound = false;
    /// Why it is unknown, or only a bound.
    QString caveat;
};

/// Names a figure of `summary --json`: `scheduling.podsBound`, `count(findings[id=dual-leader])` or
/// `max(leadershipChanges.leaderlessSeconds)`.
class FigurePath {
public:
    /// Refuses what no summary can have, so that a misspelt name can't pass for an empty list.
    static Result<FigurePath> parse(const QString& text);

    FigureValue valueIn(const analysis::Summary& summary, const analysis::Timeline& timeline) const;
    /// Of its value, when that is known.
    QJsonValue::Type type() const { return m_type; }
    /// Those whose coverage it rests on.
    std::vector<Source> sources(const analysis::Summary& summary) const;

private:
    struct Step {
        QString key;
        /// Keeps the items of a list whose field has this value.
        QString field;
        QString wanted;
        std::optional<qsizetype> index;
    };

    std::optional<Error> check();
    QList<QJsonValue> follow(const QJsonValue& root) const;
    FigureValue combine(const QList<QJsonValue>& values) const;
    void allowForNoLeader(FigureValue& figure, const analysis::Summary& summary,
                          const analysis::Timeline& timeline) const;

    QString m_function;
    std::vector<Step> m_steps;
    QJsonValue::Type m_type = QJsonValue::Double;
};

} // namespace leaseline::report
