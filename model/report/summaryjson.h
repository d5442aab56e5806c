#pragma once

#include "model/analysis/summary.h"

#include <QJsonObject>

namespace leaseline::report {

/// Scripts rely on these keys: add to them, and never change or remove one.
QJsonObject toJson(const analysis::Summary& summary, const analysis::Timeline& timeline);

} // namespace leaseline::report
