#pragma once

#include "model/base/times.h"
#include "model/catalog/scrapeindex.h"

#include <map>

namespace leaseline::analysis {

/// Tells apart the processes that answer scrapes at one address. Each restart gives a new one, and behind a load
/// balancer several answer in turn. A counter's increase is only ever taken between two scrapes of the same process.
class Processes {
public:
    struct Increase {
        /// The last scrape of this process, or its start.
        Instant since;
        /// In the order of the scrape's layout. Only those of counters and sums are meaningful.
        std::vector<double> values;
    };

    /// What one scrape has shown.
    struct Step {
        /// Nothing for the first scrape of a process, unless the process is known to have started during the run.
        std::optional<Increase> increase;
        /// This process has not answered before.
        bool isNew = false;
        /// This process has answered before, and another has answered in between.
        bool cameBack = false;
        std::optional<Instant> started;
        /// Set if this process replaced another: the time of that one's last answer.
        std::optional<Instant> restartedAfter;
        /// Numbers the processes that run side by side, from 0. A restart keeps the number.
        int replica = 0;
    };

    /// At a front door, other replicas are expected to answer, so a process must prove that it is a known one.
    explicit Processes(bool isFrontDoor = false)
        : m_isFrontDoor(isFrontDoor)
    {
    }

    /// When the process with this very start time last answered here.
    std::optional<Instant> lastSeen(double startTime) const;
    /// `date` is the reply's Date header.
    Step add(const metrics::Scrape& scrape, std::optional<WallTime> date, const catalog::ScrapeIndex& index,
             Instant time);

private:
    struct Process {
        metrics::Scrape last;
        Instant seen;
        std::optional<double> startTime;
        std::optional<double> cpuSeconds;
        Instant started;
        /// Cores, between its last two scrapes.
        double cpuRate = 0;
        int replica = 0;
        /// The last values of series that have disappeared from its scrapes. If one returns, its increase is taken from
        /// this value, and not from zero.
        std::map<metrics::SeriesKey, double> absent;
    };

    static std::optional<std::vector<double>> increaseOver(const Process& process, const metrics::Scrape& scrape,
                                                           const catalog::ScrapeIndex& index);
    bool isSame(const Process& known, const Process& now, std::optional<Duration> age) const;
    bool isSucceeded(const Process& process) const;
    /// The process that one which started then has most likely replaced. Null if each has answered since.
    const Process* replacedBy(Instant started) const;
    int freeNumber() const;
    static void carryOver(Process& known, Process& now);

    bool m_isFrontDoor;
    /// The most recently seen comes first.
    std::vector<Process> m_processes;
};

} // namespace leaseline::analysis
