#pragma once

#include "model/base/times.h"
#include "model/catalog/scrapeindex.h"

#include <map>

namespace leaseline::analysis {

/// The processes that have answered at one address. There is a new one after each restart, and a load balancer
/// shows several in turn. Counters are differenced within a process, and never across two.
class Processes {
public:
    struct Increase {
        /// The last scrape of this process, or its start.
        Instant since;
        /// In the order of the scrape's layout. Only those of counters and sums are meaningful.
        std::vector<double> values;
    };

    struct Step {
        /// None for a scrape that is only a baseline.
        std::optional<Increase> increase;
        /// This process has not answered before.
        bool isNew = false;
        /// It has, but another has answered since.
        bool cameBack = false;
        std::optional<Instant> started;
        /// If it started after another process last answered, that time.
        std::optional<Instant> restartedAfter;
        /// Numbers the processes that run side by side, from 0. A restart keeps the number.
        int replica = 0;
    };

    /// `date` is the reply's Date header.
    Step add(const metrics::Scrape& scrape, std::optional<WallTime> date, const catalog::ScrapeIndex& index,
             Instant time);

private:
    struct Process {
        metrics::Scrape last;
        Instant seen;
        std::optional<double> startTime;
        std::optional<double> cpuSeconds;
        /// Cores, between its last two scrapes.
        double cpuRate = 0;
        int replica = 0;
        /// Series that a later scrape lacked. Should one come back, it goes on from here and not from zero.
        std::map<metrics::SeriesKey, double> absent;
    };

    static std::optional<std::vector<double>> increaseOver(const Process& process, const metrics::Scrape& scrape,
                                                           const catalog::ScrapeIndex& index);
    static bool isSame(const Process& known, const Process& now, std::optional<Duration> age);
    static void carryOver(Process& known, Process& now);

    /// The most recently seen comes first.
    std::vector<Process> m_processes;
};

} // namespace leaseline::analysis
