#pragma once

#include "model/analysis/summary.h"

#include <QJsonObject>

namespace leaseline::analysis {

/// Scripts rely on these keys: add to them, and never change or remove one.
QJsonObject toJson(const Summary& summary, const Timeline& timeline);

} // namespace leaseline::analysis
