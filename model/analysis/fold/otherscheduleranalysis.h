#pragma once

#include "model/analysis/fold/componentanalysis.h"
#include "model/analysis/fold/schedulinganalysis.h"

namespace leaseline::analysis {

/// Sorts the routes that don't lead to the default scheduler into schedulers, and pairs each with its Lease. Each one
/// is then followed by the same analyses as the default scheduler.
class OtherSchedulerAnalysis {
public:
    /// `usual` follows the default scheduler, and sets aside the routes that turn out not to be its own.
    OtherSchedulerAnalysis(const Timeline& timeline, std::map<QString, OtherScheduler>& schedulers,
                           ComponentAnalysis& usual, HealthAnalysis& health)
        : m_timeline(timeline)
        , m_schedulers(schedulers)
        , m_usual(usual)
        , m_health(health)
    {
    }

    /// Takes both lists of routes to schedulers. Call it after `usual` has had its own.
    void add(const RoutesFound& found, Instant time);
    /// Gives whether the scrape is another scheduler's. Call it after `usual` has had the chance to set it aside.
    bool add(const Scraped& scraped, Instant time);
    /// Null if the target is no replica of another scheduler that we follow.
    ComponentAnalysis* analysisOf(const Target& target);
    /// Whether it is a replica that does not have the default scheduler's labels. Past the limit on schedulers, such a
    /// one has no analysis.
    bool isFoundApart(const Target& target) const;

    void chooseLeaders(Instant time);
    /// Looks for the Leases that are not known yet.
    void findLeases(Instant time);
    void slept(Span span);

private:
    struct Analyses {
        Analyses(const Timeline& timeline, OtherScheduler& other, HealthAnalysis& health);

        OtherScheduler& scheduler;
        ComponentAnalysis component;
        SchedulingAnalysis scheduling;
    };

    Analyses* analysesOf(const Target& target);
    /// Gives each scheduler its present routes.
    void sortRoutes(Instant time);
    void noteKeyByProfile(const Scraped& scraped);
    void pair(Analyses& analyses, Instant time, const std::optional<std::pair<QString, Span>>& takeover = {});

    const Timeline& m_timeline;
    std::map<QString, OtherScheduler>& m_schedulers;
    ComponentAnalysis& m_usual;
    HealthAnalysis& m_health;
    std::map<QString, Analyses> m_analyses;
    /// The routes to schedulers that don't have the default one's labels.
    std::vector<ScrapeRoute> m_foundApart;
    /// For routes that name no workload, by their addresses and names: the key that their profiles have shown.
    std::map<std::pair<QString, QString>, QString> m_keysByProfile;
};

} // namespace leaseline::analysis
