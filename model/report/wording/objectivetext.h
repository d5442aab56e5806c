#pragma once

#include "model/report/wording/componenttext.h"

namespace leaseline::report {

/// `POST pods/binding`.
QString titleOf(const ApiCall& call);

/// `5,360 pods`, or `POST pods, the slowest of 31 kinds of call`. Empty if it rests on nothing.
QString basisOf(const analysis::ObjectiveVerdict& verdict);
/// `9.4 s`, `≥ 9 s` or, if it is met though some times are unknown, `≤ 1.4 s`. A dash if nothing was measured.
QString valueOf(const analysis::ObjectiveVerdict& verdict);
/// A sentence that says why the verdict is what it is.
QString reasonOf(const analysis::ObjectiveVerdict& verdict);

/// The verdicts, and the phases if there are any.
std::vector<TextTable> objectiveTablesOf(const analysis::Summary& summary, const Timeline& timeline);

} // namespace leaseline::report
