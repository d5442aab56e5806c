#pragma once

#include "model/analysis/timeline.h"

namespace leaseline::analysis {

/// One line of the story of a run.
struct Event {
    enum class Kind {
        /// A change of leader, or a Lease that nobody holds.
        Leadership,
        Gap,
        /// Something that is absent by design.
        Notice,
    };

    Kind kind = Kind::Gap;
    Span span;
    /// The Lease or the target. With the kind and the start, it tells one event from another.
    QString subject;
    QString headline;
    QString explanation;
    QString nextStep;

    bool operator==(const Event&) const = default;
};

/// Oldest first.
std::vector<Event> eventsIn(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
