#pragma once

#include <QStringList>

namespace leaseline::collect {

/// The reasons in a scheduler's message such as `0/5 nodes are available: 2 Insufficient cpu, 3 Too many pods.` The one
/// that rules out the most nodes comes first. Where releases word a reason differently, it gets the newest words, and a
/// name in quotes is left out, so that like reasons fall together.
QStringList reasonsIn(const QString& message);

} // namespace leaseline::collect
