#pragma once

#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

/// Asks every finder what it sees now, and turns symptoms that last into findings with a start and an end.
class FindingTracker {
public:
    FindingTracker(const Timeline& timeline, History<Finding>& findings)
        : m_timeline(timeline)
        , m_findings(findings)
    {
    }

    /// Runs every finder at the timeline's end, and opens, updates or closes findings.
    void look();
    /// Call it when a source turns out to have had no data since that time. If the source is a watch, its silence was
    /// taken for the cluster's, so the findings that rest on it and were raised since then are removed.
    void withdraw(Source source, Instant since);

private:
    /// A finder's id, the target, and the start if the finder knows it.
    using Key = std::tuple<QString, QString, std::optional<Instant>>;
    /// A symptom that the last `look` saw.
    struct Suspicion {
        Instant since;
        /// The index of its finding, once it has lasted long enough to be one.
        std::optional<size_t> finding;
    };

    void confirm(Suspicion& suspicion, const QString& id, const Symptom& symptom);

    const Timeline& m_timeline;
    History<Finding>& m_findings;
    std::map<Key, Suspicion> m_suspicions;
};

/// The findings that touch the range, oldest first.
std::vector<Finding> findingsIn(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
