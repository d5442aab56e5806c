#pragma once

#include "model/base/result.h"
#include "model/report/formats/summaryjson.h"

#include <QJsonValue>

namespace leaseline::report {

/// What a summary says of one figure.
struct FigureValue {
    /// Null if there is none.
    QJsonValue value;
    analysis::Proof proof;

    bool isLowerBound() const { return proof.certainty == analysis::Certainty::LowerBound; }
    bool isUnknown() const { return proof.certainty == analysis::Certainty::Unknown; }
};

/// Of several runs' values of a number. It proves no more than the weakest of them.
FigureValue medianOf(const std::vector<FigureValue>& values);

/// Names a figure of `summary --json`: `scheduling.podsBound`, `count(findings[id=dual-leader])` or
/// `max(leadershipChanges.leaderlessSeconds)`.
class FigurePath {
public:
    /// Refuses what no summary can have, so that a misspelt name can't pass for an empty list.
    static Result<FigurePath> parse(const QString& text);

    FigureValue valueIn(const analysis::Summary& summary, const Timeline& timeline) const;
    /// The same, with the summary's JSON made already.
    FigureValue valueIn(const ProvedJson& json, const analysis::Summary& summary, const Timeline& timeline) const;
    /// For a path into `leadershipChanges`: the same path among the changes of one Lease.
    FigurePath ofLease(const QString& lease) const;
    /// Of its value, when that is known.
    QJsonValue::Type type() const { return m_type; }
    /// Whether it is in seconds, so that a limit on it may be a time.
    bool isTime() const;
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
    /// The path without its function, its filters and its indexes.
    QString keys() const;
    /// Whether an empty list is more likely a misspelt filter than a run with nothing to complain of.
    bool needsAMatch() const;
    /// Each value that the path leads to.
    std::vector<FigureValue> follow(const ProvedJson& summary) const;
    FigureValue combine(const std::vector<FigureValue>& items) const;
    /// The value of the first step's filter on that field, if it has one.
    QString filterOn(QStringView field) const;
    /// Whether the list that the path starts with has all its items.
    analysis::Proof proofOfList(const analysis::Summary& summary, const Timeline& timeline) const;
    analysis::Proof proofOfOtherSchedulers(const analysis::Summary& summary, const Timeline& timeline) const;
    analysis::Proof proofOfVerdicts(const analysis::Summary& summary) const;
    void addOpenOutages(FigureValue& figure, const std::vector<analysis::OpenOutage>& outages) const;

    QString m_function;
    std::vector<Step> m_steps;
    QJsonValue::Type m_type = QJsonValue::Double;
};

} // namespace leaseline::report
