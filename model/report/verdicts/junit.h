#pragma once

#include "model/report/verdicts/judgedsummary.h"

namespace leaseline::report {

/// A test case for each objective, named by its id, and one for each requirement, named by its text. An unknown
/// objective fails if the objectives are required, and is skipped otherwise.
QByteArray asJUnit(const analysis::Summary& summary, const Timeline& timeline, const Verdicts& verdicts,
                   bool areObjectivesRequired);

} // namespace leaseline::report
