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

    void look();
    /// A watch has turned out to have seen nothing since then. What was reported meanwhile on its word is taken back.
    void withdraw(Source source, Instant since);

private:
    /// A finder's id, the target, and the start if the finder knows it.
    using Key = std::tuple<QString, QString, std::optional<Instant>>;
    struct Suspicion {
        Instant since;
        /// Its place in the timeline, once it has lasted.
        std::optional<size_t> finding;
    };

    void confirm(Suspicion& suspicion, const QString& id, const Symptom& symptom);

    const Timeline& m_timeline;
    History<Finding>& m_findings;
    std::map<Key, Suspicion> m_suspicions;
};

/// Those that touch the range, oldest first, each completed with what has been learned since it ended.
std::vector<Finding> findingsIn(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
