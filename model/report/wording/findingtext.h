#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::report {

struct FindingText {
    /// A few words.
    QString title;
    /// The evidence, in a sentence or two.
    QString message;
    QString nextStep;
};

/// Includes what the timeline has shown since the finding was seen, such as the cost of a cold standby's takeover.
FindingText textOf(const Finding& finding, const Timeline& timeline);

/// Says only what was known when the finding was seen. The title is the same, and no timeline is searched.
FindingText textWhenSeen(const Finding& finding);

} // namespace leaseline::report
