#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::report {

/// One line of the story of a run.
struct Event {
    enum class Kind {
        /// A change of leader, or a Lease that nobody holds.
        Leadership,
        Gap,
        Finding,
        /// Nodes that stopped being ready, or a process that restarted.
        Trouble,
        /// Something that is absent by design, or well again.
        Notice,
        Mark,
    };

    Kind kind = Kind::Gap;
    Span span;
    /// The Lease or the target. With the kind and the start, it tells one event from another.
    QString subject;
    QString headline;
    QString explanation;
    QString nextStep;

    /// For a change of a Lease's holder, its place among the timeline's changes.
    std::optional<size_t> change;
    /// For a mark, its id.
    std::optional<qint64> mark;

    bool operator==(const Event&) const = default;
};

/// A scheduler's restart is a finding too, so it is told again only if its pod gives the reason.
bool isNews(const Restart& restart, Source source);

/// Oldest first. Gaps can run into thousands, so it has only those of each target that are nearest to `focus`.
std::vector<Event> eventsIn(const Timeline& timeline, Instant focus);
inline constexpr qsizetype gapsListedOfATarget = 100;
bool hasMoreGapsThanListed(const Timeline& timeline);

} // namespace leaseline::report
