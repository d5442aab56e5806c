#pragma once

#include "ui/export/page.h"
#include "ui/timeline/lanes/sidebyside.h"

namespace leaseline::ui {

/// The lanes, over a list of the numbered changes of leader and a key.
Page runPage(std::shared_ptr<const Timeline> timeline, Span range, const Arrangement& lanes, const Theme& theme);

/// Two runs side by side. Without a range it shows all of both.
Page comparisonPage(std::shared_ptr<const report::Comparison> comparison, Alignment alignment,
                    std::optional<Span> range, const Theme& theme, bool withTable);

} // namespace leaseline::ui
