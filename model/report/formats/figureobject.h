#pragma once

#include "model/analysis/figures/catalog.h"

#include <QJsonObject>

namespace leaseline::report {

/// Null for a duration that is unknown.
QJsonValue secondsToJson(std::optional<Duration> duration);
/// Null for the end of what has not ended.
QJsonValue momentToJson(const Timeline& timeline, Instant time);

/// A JSON object that holds figures, and says beside them which are not exact.
class FigureObject {
public:
    /// `proofs` gets the proof of each figure that is not exact, under the object's path and the figure's key.
    FigureObject(QString path, std::map<QString, analysis::Proof>& proofs, QJsonObject others = {})
        : m_path(std::move(path))
        , m_proofs(proofs)
        , m_json(std::move(others))
    {
    }

    void add(const QString& key, const analysis::Measure& measure, analysis::FigureUnit unit,
             bool isFromBuckets = false);
    /// `nodes` has the two lists only if they hold anything.
    QJsonObject toJson(bool withEmptyLists = true) const;

private:
    QString m_path;
    std::map<QString, analysis::Proof>& m_proofs;
    QJsonObject m_json;
    std::map<QString, QStringList> m_lists;
};

} // namespace leaseline::report
