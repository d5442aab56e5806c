#pragma once

#include "model/analysis/findings/findingtracker.h"
#include "model/analysis/fold/apianalysis.h"
#include "model/analysis/fold/leaseanalysis.h"
#include "model/analysis/fold/nodeanalysis.h"
#include "model/analysis/fold/scheduleranalysis.h"
#include "model/analysis/fold/watchlag.h"

namespace leaseline::analysis {

/// Folds observations into a timeline. It does no I/O and reads no clock, so a live run and its reopened
/// recording give the same result.
class Analyzer {
public:
    Analyzer() = default;
    ~Analyzer() = default;
    Q_DISABLE_COPY_MOVE(Analyzer)

    void add(const Observation& observation);
    /// These two are the user's, and change no figure.
    void setMarks(Marks marks) { m_timeline.marks = std::move(marks); }
    void setZone(const QTimeZone& zone) { m_timeline.clock.setZone(zone); }
    const Timeline& timeline() const { return m_timeline; }

private:
    void noteAnswer(const Target& target, Instant time);
    void addStandstill(Span span);
    void addAutoscalers(const AutoscalersSeen& seen);
    void addAlive(const SourceAlive& alive, Instant time);
    void addReportedFailure(SourceFailed failure, Instant time);
    void addFailure(const SourceFailed& failure, Instant time);
    void noticeAbandonedLease(Instant time);

    Timeline m_timeline;
    LeaseAnalysis m_leases{m_timeline};
    SchedulerAnalysis m_schedulers{m_timeline};
    NodeAnalysis m_nodes{m_timeline};
    ApiAnalysis m_api{m_timeline};
    FindingTracker m_findings{m_timeline};
    WatchLag m_lag{m_timeline, [this](const SourceFailed& failure) { addFailure(failure, m_timeline.end); }};
    Instant m_awakeSince;
};

} // namespace leaseline::analysis
