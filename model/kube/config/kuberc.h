#pragma once

#include "model/base/result.h"

#include <QProcessEnvironment>

#include <optional>

namespace leaseline::kube {

/// Why kubectl's preferences file, kuberc, keeps this credential plugin from running, if it does. `program` is a name
/// on PATH, or an absolute path.
std::optional<Error> findPluginBan(const QString& program, const QProcessEnvironment& environment);

} // namespace leaseline::kube
