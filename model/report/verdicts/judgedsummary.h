#pragma once

#include "model/report/verdicts/requirement.h"

/// A summary with the verdicts on it, if any, in each form that `summary` prints.
namespace leaseline::report {

using Verdicts = std::vector<Verdict>;

QString asJson(const analysis::Summary& summary, const Timeline& timeline, const Verdicts& verdicts);
QString asMarkdown(const analysis::Summary& summary, const Timeline& timeline, const Verdicts& verdicts);
QString asText(const analysis::Summary& summary, const Timeline& timeline, const Verdicts& verdicts);

} // namespace leaseline::report
