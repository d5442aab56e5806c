#pragma once

#include "model/analysis/summary.h"

#include <QJsonObject>

namespace leaseline::report {

/// Scripts rely on these keys: add to them, and never change or remove one.
QJsonObject toJson(const analysis::Summary& summary, const analysis::Timeline& timeline);

/// Rounded down, so that 1 means that nothing is missing.
QJsonObject coverageToJson(const std::map<Source, double>& coverage);

} // namespace leaseline::report
