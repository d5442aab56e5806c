#pragma once

#include "model/metrics/schedulerindex.h"
#include "model/observation/schedulers.h"

#include <map>

namespace leaseline::analysis {

/// The processes that have answered at one address. There is a new one after each restart, and a load balancer
/// shows several in turn. Counters are differenced within a process, and never across two.
class Processes {
public:
    struct Increase {
        /// The last scrape of this process, or its start.
        Instant since;
        /// In the order of the scrape's layout. Only the counters' are meaningful.
        std::vector<double> values;
    };

    /// Gives nothing for a scrape that is only a baseline.
    std::optional<Increase> add(const SchedulerScraped& scraped, const metrics::SchedulerIndex& index, Instant time);

private:
    struct Process {
        metrics::Scrape last;
        Instant seen;
        std::optional<double> startTime;
        std::optional<double> cpuSeconds;
        /// Cores, between its last two scrapes.
        double cpuRate = 0;
        /// Series that a later scrape lacked. Should one come back, it goes on from here and not from zero.
        std::map<metrics::SeriesKey, double> absent;
    };

    static std::optional<std::vector<double>> increaseOver(const Process& process, const metrics::Scrape& scrape,
                                                           const metrics::SchedulerIndex& index);
    static bool isSame(const Process& known, const Process& now, std::optional<Duration> age);
    static void carryOver(Process& known, Process& now);

    /// The most recently seen comes first.
    std::vector<Process> m_processes;
};

} // namespace leaseline::analysis
