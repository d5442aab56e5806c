#include "model/analysis/processes.h"

#include <cmath>

namespace leaseline::analysis {

namespace {

constexpr size_t processesKept = 8;
/// A start time is worked out from the boot time, which wavers by a second. A Date header has whole seconds.
constexpr Duration startTolerance = 2s;

std::map<metrics::SeriesKey, double> byKey(const metrics::Scrape& scrape)
{
    std::map<metrics::SeriesKey, double> values;
    for (size_t place = 0; place < scrape.values.size(); ++place)
        values[(*scrape.layout)[place]] = scrape.values[place];
    return values;
}

std::optional<Duration> ageOf(const SchedulerScraped& scraped, std::optional<double> startTime)
{
    if (!scraped.date || !startTime)
        return std::nullopt;
    // The Date is rounded down, so the middle of its second is the best guess.
    const double seconds = toSeconds(scraped.date->time_since_epoch()) + 0.5 - *startTime;
    if (seconds < -toSeconds(startTolerance) || seconds > 1e10)
        return std::nullopt;
    return fromSeconds(std::max(seconds, 0.0));
}

} // namespace

std::optional<Processes::Increase> Processes::add(const SchedulerScraped& scraped, const metrics::SchedulerIndex& index,
                                                  Instant time)
{
    const auto& scrape = scraped.scrape;
    Process now{scrape, time, index.startTime(scrape.values), index.cpuSeconds(scrape.values)};
    const auto age = ageOf(scraped, now.startTime);

    // A process with this very start time is the likeliest, even if another was seen since.
    std::stable_partition(m_processes.begin(), m_processes.end(),
                          [&](const Process& known) { return known.startTime == now.startTime; });
    std::optional<Increase> increase;
    for (auto known = m_processes.begin(); known != m_processes.end(); ++known) {
        auto values = isSame(*known, now, age) ? increaseOver(*known, scrape, index) : std::nullopt;
        if (!values)
            continue;
        increase = {known->seen, std::move(*values)};
        carryOver(*known, now);
        m_processes.erase(known);
        break;
    }
    // The burst after a failover lies in a young process's first scrape.
    if (!increase && age && time - *age > Instant())
        increase = {time - *age, scrape.values};

    m_processes.insert(m_processes.begin(), std::move(now));
    m_processes.resize(std::min(m_processes.size(), processesKept));
    return increase;
}

bool Processes::isSame(const Process& known, const Process& now, std::optional<Duration> age)
{
    if (!known.startTime || !now.startTime || known.startTime == now.startTime)
        return true;
    const bool wavered = std::abs(*known.startTime - *now.startTime) <= toSeconds(startTolerance);
    const Duration elapsed = now.seen - known.seen;
    if (!wavered && age && *age < elapsed + startTolerance)
        return false;
    if (!known.cpuSeconds || !now.cpuSeconds)
        return wavered;
    // If its CPU time just runs on, it is the node's clock that moved.
    const double used = *now.cpuSeconds - *known.cpuSeconds;
    return used >= 0 && used <= std::max(1.0, toSeconds(elapsed)) * std::max(2.0, 4 * known.cpuRate);
}

std::optional<std::vector<double>> Processes::increaseOver(const Process& process, const metrics::Scrape& scrape,
                                                           const metrics::SchedulerIndex& index)
{
    const bool sameLayout = process.last.layout == scrape.layout;
    auto before = sameLayout ? std::map<metrics::SeriesKey, double>() : byKey(process.last);
    if (!sameLayout)
        before.insert(process.absent.begin(), process.absent.end());

    std::vector<double> increase(scrape.values.size());
    for (const size_t place : index.counters()) {
        // A series that appears in a known process starts from zero.
        const double old = sameLayout ? process.last.values[place] : before[(*scrape.layout)[place]];
        increase[place] = scrape.values[place] - old;
        if (increase[place] < 0)
            return std::nullopt;
    }
    return increase;
}

void Processes::carryOver(Process& known, Process& now)
{
    if (known.cpuSeconds && now.cpuSeconds && now.seen > known.seen)
        now.cpuRate = (*now.cpuSeconds - *known.cpuSeconds) / toSeconds(now.seen - known.seen);
    now.absent = std::move(known.absent);
    if (known.last.layout == now.last.layout)
        return;
    now.absent.merge(byKey(known.last));
    for (const auto& key : *now.last.layout)
        now.absent.erase(key);
}

} // namespace leaseline::analysis
