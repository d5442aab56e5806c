#pragma once

#include "model/analysis/fold/healthanalysis.h"
#include "model/analysis/fold/processanalysis.h"
#include "model/analysis/fold/scrapecharts.h"

#include <set>

namespace leaseline::analysis {

/// Follows one scraped component, whichever it is: its routes, its processes, which replica leads, and its series.
class ComponentAnalysis {
public:
    /// What we remember of one route's scrapes.
    struct Replica {
        Processes processes;
        std::optional<catalog::ScrapeIndex> index;
        /// Who held the Lease when it began to claim the lead.
        QString claimedUnder;
        bool wasSlow = false;
        bool hadUnreadRequests = false;
    };

    /// With `other`, it follows that scheduler, and not the component's usual instance.
    ComponentAnalysis(const catalog::Component& component, const Timeline& timeline, ComponentState& state,
                      FamilyWriter families, HealthAnalysis& health, const OtherScheduler* other = nullptr);

    /// Charts a requested metric from the next scrape on. The row must outlive this object.
    void addRow(const catalog::Metric& row);
    void add(const RoutesFound& found, Instant time);
    /// Gives nothing for a route to another instance of the program. The result refers to `scraped`.
    std::optional<ReplicaScrape> add(const Scraped& scraped, Instant time);
    void failed(const Gap& gap, Instant time);
    void slept(Span span);
    ProcessAnalysis& processes() { return m_processes; }

    /// Works out anew who leads. Call it after any change to the Leases.
    void chooseLeader(Instant time);
    /// That route has turned out to lead to another instance of the program, and so do the others of its workload.
    void setAside(const QString& routeName);
    /// Gives what is known of a route that was set aside to the analysis that follows it now, so that its counters go
    /// on from their last values.
    void handOver(const QString& routeName, ComponentAnalysis& successor);

private:
    const LeaseTrack* lease() const;
    /// Whether it is for us to end that target's health when its route goes.
    bool isOurs(const Target& target) const;
    const Health& healthOf(const QString& route) const { return m_timeline.healthOf({m_component.source, route}); }
    bool isSetAside(const QString& routeName) const;
    bool runsBesideUsualPod(const ScrapeRoute& route, std::span<const ScrapeRoute> all) const;
    void noteReturn(const ScrapeRoute& route, Instant time);
    bool wasCountedElsewhere(const ReplicaScrape& current) const;
    void noteState(const ReplicaScrape& current, Replica& replica);
    /// Gives whether the scrape is the leader's.
    bool followLeader(const ReplicaScrape& current);
    void measureSpan(ReplicaScrape& current, Replica& replica) const;
    QString findLeader() const;
    void explainMissingLeader(Instant since);
    void leaderFailed(Gap gap);

    const catalog::Component& m_component;
    const Timeline& m_timeline;
    ComponentState& m_state;
    HealthAnalysis& m_health;
    const OtherScheduler* m_other;
    ScrapeCharts m_charts;
    std::vector<const catalog::Metric*> m_requestedRows;
    ProcessAnalysis m_processes{m_timeline, m_state.processes};
    std::map<QString, Replica> m_replicas;
    /// When each route that is gone went.
    std::map<QString, Instant> m_routesGone;
    /// The names and addresses of the routes to other instances.
    std::set<std::pair<QString, QString>> m_others;
    std::set<QString> m_otherWorkloads;
    QString m_holder;
    QString m_holdersHost;
    /// When the leader's route or the Lease's holder last changed.
    Instant m_leaderSince;
    /// The earliest time at which the present holder can have begun to work.
    Instant m_termBegan;
};

} // namespace leaseline::analysis
