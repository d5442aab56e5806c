#include "model/analysis/figures/replicas.h"

namespace leaseline::analysis {

namespace {

/// The newest value up to that time, else the first.
template <typename Value>
const Value* valueAsOf(const History<ProcessHistory::Since<Value>>& values, Instant time)
{
    const auto next = std::ranges::upper_bound(values, time, {}, &ProcessHistory::Since<Value>::time);
    return values.empty() ? nullptr : &(next == values.begin() ? next : next - 1)->value;
}

/// Each point of a rate stands for the time since the point before it. For the first of a run, that time is `period`.
std::optional<double> meanOfRate(const Series& rate, Span range, Duration period)
{
    double total = 0;
    double seconds = 0;
    const auto points = rate.around(range);
    for (auto point = points.begin(); point != points.end(); ++point) {
        const bool isFirst = point->startsRun || point == points.begin();
        const double length =
            toSeconds(Span{isFirst ? point->time - period : (point - 1)->time, point->time}.overlap(range));
        total += length * point->value;
        seconds += length;
    }
    return seconds > 0 ? std::optional(total / seconds) : std::nullopt;
}

void addUsage(ReplicaFigures& figures, const Timeline& timeline, const Target& target, const QString& line, Span range)
{
    const auto& component = catalog::component(target.source);
    const auto covered = timeline.healthOf(target).covered(range);
    figures.coverage = covered > 0s ? toSeconds(covered) / toSeconds(range.length()) : 0;
    const Reason partly{Why::OutOfSight, target, range.length() - covered};
    const bool isWhole = covered == range.length();
    const auto measure = [&](std::optional<double> value, const Proof& ifPartly) {
        return value ? Measure::of(*value, isWhole ? Proof() : ifPartly) : Measure();
    };
    const auto& cpu = timeline.series(component.cpu, line);
    const auto mean = meanOfRate(cpu, range, timeline.scrapeInterval(target.source));
    figures.cpuMean = measure(mean, Proof::none(partly));
    figures.cpuMax = measure(std::max(cpu.peakIn(range), mean), Proof::atLeast(partly));
    figures.memoryMax = measure(timeline.series(component.memory, line).peakIn(range), Proof::atLeast(partly));
}

void addHistory(ReplicaFigures& figures, const ProcessHistory& history, Span range)
{
    const auto* container = valueAsOf(history.containers, range.to);
    if (container != nullptr)
        figures.flags = container->flags;
    if (const auto* version = valueAsOf(history.versions, range.to))
        figures.version = *version;
    else if (container != nullptr && figures.version.isEmpty())
        figures.version = container->imageTag;

    figures.restarts.clear();
    std::ranges::copy_if(history.restarts, std::back_inserter(figures.restarts), [&](const Restart& restart) {
        return restart.at <= range.to && (restart.at > range.from || range.from == Instant());
    });
    std::ranges::stable_sort(figures.restarts, {}, &Restart::at);
    // A pod counts the restarts that fall between two scrapes.
    if (figures.coverage < 1 && (container == nullptr || !container->started))
        figures.restartsProof = Proof::atLeast(Why::RestartsMissed);
    for (const auto& stop : history.stops) {
        if (stop.span.from <= range.to && range.to < stop.span.to)
            figures.stopped = stop.exit;
    }
    if (history.readiness.empty())
        return;
    std::ranges::copy_if(history.readiness, std::back_inserter(figures.unready.emplace()), [&](const auto& each) {
        return (each.readiness == Readiness::NotReady || each.readiness == Readiness::Silent)
               && each.span.touches(range);
    });
}

void addReplicasOf(std::vector<ReplicaFigures>& all, const catalog::Component& component, const Timeline& timeline,
                   Span range)
{
    const auto& state = timeline.component(component.source);
    const auto whole = Target::whole(component.source);
    const auto isAtFrontDoor = [&](const auto& entry) {
        return component.hasFrontDoor() && entry.first.section(' ', 0, 0) == whole.name;
    };
    const auto atFrontDoor = std::ranges::count_if(state.processes, isAtFrontDoor);
    const auto withPod = std::ssize(state.processes) - atFrontDoor;
    // Which pod answers at a front door is known only if there is just one.
    const bool isOne = atFrontDoor == 1 && withPod == 1;
    for (const auto& entry : state.processes) {
        const auto& name = entry.first;
        const bool isUnnamed = isAtFrontDoor(entry);
        if (isUnnamed && isOne)
            continue;
        const auto route = std::ranges::find(state.routes, name, &ScrapeRoute::name);
        ReplicaFigures figures{component.source, name, !isUnnamed && (route == state.routes.end() || route->isHost)};
        const bool borrows = isOne && !state.replicas.contains(name);
        addUsage(figures, timeline, isUnnamed || borrows ? whole : Target{component.source, name},
                 borrows ? whole.name : name, range);
        if (borrows)
            addHistory(figures, state.processes.at(whole.name), range);
        addHistory(figures, entry.second, range);
        // The pods have them already.
        if (isUnnamed && withPod > 0)
            figures.restarts.clear();
        all.push_back(std::move(figures));
    }
}

} // namespace

std::vector<ReplicaFigures> replicasIn(const Timeline& timeline, Span range)
{
    std::vector<ReplicaFigures> all;
    for (const auto& component : catalog::components())
        addReplicasOf(all, component, timeline, range);
    return all;
}

Proof proofOfReplicas(const std::vector<ReplicaFigures>& replicas, const QString& componentId, bool withRestarts)
{
    Proof proof;
    for (const auto& component : catalog::components()) {
        if (!componentId.isEmpty() && componentId != component.id)
            continue;
        const auto isItsOwn = [&](const ReplicaFigures& each) {
            return each.source == component.source && each.otherScheduler.isEmpty();
        };
        if (std::ranges::none_of(replicas, isItsOwn))
            proof &= Proof::atLeast({Why::NeverInSight, Target::whole(component.source)});
        for (const auto& replica : replicas) {
            if (withRestarts && replica.source == component.source)
                proof &= replica.restartsProof;
        }
    }
    return proof;
}

} // namespace leaseline::analysis
