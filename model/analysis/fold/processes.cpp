#include "model/analysis/fold/processes.h"

#include "model/metrics/layoutchange.h"

#include <cmath>

namespace leaseline::analysis {

namespace {

constexpr size_t processesKept = 8;
/// One process's start time can vary by a second, because it is computed from the boot time. A Date header also has
/// only whole seconds.
const Duration startTolerance = fromSeconds(catalog::startTolerance);

std::optional<Duration> ageOf(std::optional<WallTime> date, std::optional<double> startTime)
{
    if (!date || !startTime)
        return std::nullopt;
    // The Date is rounded down, so the middle of its second is the best guess.
    const double seconds = toSeconds(date->time_since_epoch()) + 0.5 - *startTime;
    if (seconds < -toSeconds(startTolerance) || seconds > 1e10)
        return std::nullopt;
    return fromSeconds(std::max(seconds, 0.0));
}

} // namespace

Processes::Step Processes::add(const metrics::Scrape& scrape, std::optional<WallTime> date,
                               const catalog::ScrapeIndex& index, Instant time)
{
    Process now{scrape, time, index.sum(metric::processStart, scrape.values),
                index.sum(metric::processCpu, scrape.values)};
    const auto age = ageOf(date, now.startTime);
    Step step{.isNew = true, .started = age ? std::optional(time - *age) : std::nullopt};
    // If its start time is unknown, a new process is taken for a restart.
    now.started = step.started.value_or(time);

    // A process with this very start time is the likeliest, even if another was seen since.
    std::stable_partition(m_processes.begin(), m_processes.end(),
                          [&](const Process& known) { return known.startTime == now.startTime; });
    for (auto known = m_processes.begin(); known != m_processes.end(); ++known) {
        auto values = isSame(*known, now, age) ? increaseOver(*known, scrape, index) : std::nullopt;
        if (!values)
            continue;
        step.isNew = false;
        step.cameBack =
            std::ranges::any_of(m_processes, [&](const Process& other) { return other.seen > known->seen; });
        step.increase = {known->seen, std::move(*values)};
        carryOver(*known, now);
        // It was taken for replaced, so it was another replica that had restarted, and it takes that one's number.
        const bool hasLostNumber = m_isFrontDoor && isSucceeded(*known);
        m_processes.erase(known);
        if (hasLostNumber) {
            const auto* replaced = replacedBy(std::ranges::max_element(m_processes, {}, &Process::started)->started);
            now.replica = replaced != nullptr && replaced->replica != now.replica ? replaced->replica : freeNumber();
        }
        break;
    }
    // A process that started during the run counts from zero. Otherwise the burst of work before its first scrape, as
    // after a failover, would be lost.
    if (step.isNew && step.started > Instant())
        step.increase = {*step.started, scrape.values};
    if (step.isNew && !m_processes.empty()) {
        const auto* replaced = replacedBy(now.started);
        step.restartedAfter = replaced != nullptr ? std::optional(replaced->seen) : std::nullopt;
        now.replica = replaced != nullptr ? replaced->replica : freeNumber();
    }
    step.replica = now.replica;

    m_processes.insert(m_processes.begin(), std::move(now));
    m_processes.resize(std::min(m_processes.size(), processesKept));
    return step;
}

std::optional<Instant> Processes::lastSeen(double startTime) const
{
    const auto found = std::ranges::find(m_processes, startTime, &Process::startTime);
    return found != m_processes.end() ? std::optional(found->seen) : std::nullopt;
}

bool Processes::isSucceeded(const Process& process) const
{
    return std::ranges::any_of(m_processes, [&](const Process& other) {
        return other.replica == process.replica && other.seen > process.seen;
    });
}

const Processes::Process* Processes::replacedBy(Instant started) const
{
    // At a front door it is the one that has been silent longest. Elsewhere only the last to answer can be meant.
    const Process* found = nullptr;
    for (const auto& each : m_processes) {
        if (!isSucceeded(each) && (found == nullptr || (each.seen < found->seen) == m_isFrontDoor))
            found = &each;
    }
    return found != nullptr && started > found->seen - startTolerance ? found : nullptr;
}

int Processes::freeNumber() const
{
    return std::min(std::ranges::max_element(m_processes, {}, &Process::replica)->replica + 1, int(processesKept) - 1);
}

bool Processes::isSame(const Process& known, const Process& now, std::optional<Duration> age) const
{
    if (!known.startTime || !now.startTime || known.startTime == now.startTime)
        return true;
    const bool isWithinTolerance = std::abs(*known.startTime - *now.startTime) <= toSeconds(startTolerance);
    // Replicas are often started together. One process's start time moves only by whole seconds.
    if (m_isFrontDoor)
        return isWithinTolerance && std::abs(std::remainder(*known.startTime - *now.startTime, 1.0)) < 0.004;
    const Duration elapsed = now.seen - known.seen;
    if (!isWithinTolerance && age && *age < elapsed + startTolerance)
        return false;
    if (!known.cpuSeconds || !now.cpuSeconds)
        return isWithinTolerance;
    // If its CPU time continues plausibly, it is the same process, and the start time changed because the node's clock
    // did.
    const double used = *now.cpuSeconds - *known.cpuSeconds;
    return used >= 0 && used <= std::max(1.0, toSeconds(elapsed)) * std::max(2.0, 4 * known.cpuRate);
}

std::optional<std::vector<double>> Processes::increaseOver(const Process& process, const metrics::Scrape& scrape,
                                                           const catalog::ScrapeIndex& index)
{
    std::vector<double> increase(scrape.values.size());
    if (process.last.layout == scrape.layout) {
        std::ranges::transform(scrape.values, process.last.values, increase.begin(), std::minus());
    } else {
        const metrics::LayoutChange change(*process.last.layout, *scrape.layout);
        for (size_t position = 0; position < increase.size(); ++position) {
            // A series that appears in a known process starts from zero.
            increase[position] = scrape.values[position];
            if (const auto earlier = change.earlierPositions[position])
                increase[position] -= process.last.values[*earlier];
            else if (const auto absent = process.absent.find(metrics::withCanonicalBound((*scrape.layout)[position]));
                     absent != process.absent.end())
                increase[position] -= absent->second;
        }
    }
    const bool anyFell = std::ranges::any_of(index.counters(), [&](size_t position) { return increase[position] < 0; });
    return anyFell ? std::nullopt : std::optional(std::move(increase));
}

void Processes::carryOver(Process& known, Process& now)
{
    if (known.cpuSeconds && now.cpuSeconds && now.seen > known.seen)
        now.cpuRate = (*now.cpuSeconds - *known.cpuSeconds) / toSeconds(now.seen - known.seen);
    now.replica = known.replica;
    now.absent = std::move(known.absent);
    if (known.last.layout == now.last.layout)
        return;
    const metrics::LayoutChange change(*known.last.layout, *now.last.layout);
    for (size_t position = 0; position < change.earlierPositions.size() && !now.absent.empty(); ++position) {
        if (!change.earlierPositions[position])
            now.absent.erase(metrics::withCanonicalBound((*now.last.layout)[position]));
    }
    for (const auto position : change.removed)
        now.absent[metrics::withCanonicalBound((*known.last.layout)[position])] = known.last.values[position];
}

} // namespace leaseline::analysis
