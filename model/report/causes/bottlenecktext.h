#pragma once

#include "model/report/wording/componenttext.h"
#include "model/report/wording/findingtext.h"

namespace leaseline::report {

FindingText textOf(const analysis::Bottleneck& bottleneck);

/// `9.4 s, until 10:01:02`.
QString describeStartup(const NamedPod& pod, const Timeline& timeline);
/// The reasons for unschedulable pods, and the pods that are named. A table that would have no rows is left out.
std::vector<TextTable> podTablesOf(const analysis::Summary& summary, const Timeline& timeline);

} // namespace leaseline::report
