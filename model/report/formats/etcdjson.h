#pragma once

#include "model/report/formats/summaryjson.h"

namespace leaseline::report {

/// Completes the object `etcd`, which must have its figures already. It becomes null if nothing of etcd was seen.
void addEtcd(ProvedJson& proved, const analysis::Summary& summary, const Timeline& timeline);

} // namespace leaseline::report
