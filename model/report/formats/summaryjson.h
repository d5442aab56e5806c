#pragma once

#include "model/analysis/figures/summary.h"

#include <QJsonObject>

namespace leaseline::report {

/// A summary as JSON, and what each figure in it proves.
struct ProvedJson {
    QJsonObject json;
    /// Of those that are not exact, by paths such as `scheduling.podWait.max` and `leadershipChanges[0].backlogPeak`.
    std::map<QString, analysis::Proof> proofs;
};

/// Scripts rely on these keys: add to them, and never change or remove one.
ProvedJson toProvedJson(const analysis::Summary& summary, const Timeline& timeline);
QJsonObject toJson(const analysis::Summary& summary, const Timeline& timeline);

/// Rounded down, so that 1 means that nothing is missing.
QJsonObject coverageToJson(const std::map<Source, double>& coverage);

} // namespace leaseline::report
