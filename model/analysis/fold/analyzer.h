#pragma once

#include "model/analysis/findings/findingtracker.h"
#include "model/analysis/fold/apicallanalysis.h"
#include "model/analysis/fold/componentanalysis.h"
#include "model/analysis/fold/etcd/etcdanalysis.h"
#include "model/analysis/fold/otherscheduleranalysis.h"
#include "model/analysis/fold/schedulinganalysis.h"
#include "model/analysis/fold/watch/leaseanalysis.h"
#include "model/analysis/fold/watch/nodeanalysis.h"
#include "model/analysis/fold/watch/podanalysis.h"
#include "model/analysis/fold/watch/watchlag.h"

namespace leaseline::analysis {

/// Folds observations into a timeline, by handing each to the analysis that writes its part. It does no I/O and reads
/// no clock, so a live run and its reopened recording give the same result.
class Analyzer {
public:
    Analyzer();
    ~Analyzer() = default;
    Q_DISABLE_COPY_MOVE(Analyzer)

    void add(const Observation& observation);
    /// These three are the user's, and change no figure.
    void setMarks(const Marks& marks) { m_timeline.marks = History<Mark>(marks); }
    void setLimits(std::map<QString, double> limits) { m_timeline.limits = std::move(limits); }
    void setZone(const QTimeZone& zone) { m_timeline.clock.setZone(zone); }

    const Timeline& timeline() const { return m_timeline; }

private:
    FamilyWriter familiesOf(Source source) { return {m_timeline.families, source}; }

    /// Null for a replica of a scheduler that is past the limit on other schedulers.
    ComponentAnalysis* analysisOf(const Target& target);

    void addTick(Instant time);
    void addRoutes(const RoutesFound& found, Instant time);
    void addSleep(Span span);
    void addScrape(const Scraped& scraped, Instant time);
    void addProbe(const ApiProbed& probe, Instant time);
    void addProbe(const ReplicaProbed& probe, Instant time);
    void addAutoscalers(const AutoscalersSeen& seen);
    void addAlive(const SourceAlive& alive, Instant time);
    void addFailure(const SourceFailed& failure, Instant time);
    void addGap(const Gap& gap);
    void chooseLeaders(Instant time);

    Timeline m_timeline;
    HealthAnalysis m_health{m_timeline, m_timeline.health};
    LeaseAnalysis m_leases{m_timeline, m_timeline.leadership};
    std::map<Source, ComponentAnalysis> m_components;
    SchedulingAnalysis m_scheduling{m_timeline, m_timeline.scheduling};
    std::optional<OtherSchedulerAnalysis> m_otherSchedulers;
    ApiCallAnalysis m_apiCalls{m_timeline.apiCalls, familiesOf(Source::ApiServer)};
    EtcdAnalysis m_etcd{m_timeline, m_timeline.etcd, familiesOf(Source::Etcd)};
    PodAnalysis m_pods{m_timeline, m_timeline.pods, familiesOf(Source::Pods)};
    NodeAnalysis m_nodes{m_timeline, m_timeline.nodes, familiesOf(Source::Nodes), familiesOf(Source::MetricsServer)};
    FindingTracker m_findings{m_timeline, m_timeline.findings};
    WatchLag m_lag{m_timeline,
                   {[this](const Gap& gap) { addGap(gap); },
                    [this](const Target& target, Instant time) { m_health.answered(target, time); }}};
    Instant m_awakeSince;
};

} // namespace leaseline::analysis
