#include "model/analysis/fold/processanalysis.h"

namespace leaseline::analysis {

namespace {

/// A container's start and its process's start are taken apart, and each is rounded to a second.
constexpr Duration sameStart = 5s;
/// A pod's status can't stand for more restarts than this at once. The kubelet's back-off allows far fewer.
constexpr int mostMissedRestarts = 100;

/// The place of the restart that the other witness has reported for this one.
std::optional<size_t> counterpartOf(const Restart& restart, const History<Restart>& restarts)
{
    std::optional<size_t> nearest;
    Duration least = sameStart;
    for (size_t index = restarts.size(); index-- > 0 && index + 10 >= restarts.size();) {
        const auto& other = restarts[index];
        if (restart.isInPod ? other.isInPod : other.isInScrapes)
            continue;
        auto distance = std::chrono::abs(other.at - restart.at);
        if (other.byNodesClock && restart.byNodesClock)
            distance = std::min(distance, std::chrono::abs(*other.byNodesClock - *restart.byNodesClock));
        if (distance <= least) {
            least = distance;
            nearest = index;
        }
    }
    return nearest;
}

/// Gives whether the restart was known from the other witness. The scrapes have the better time.
bool joinCounterpart(const Restart& restart, History<Restart>& restarts)
{
    const auto place = counterpartOf(restart, restarts);
    if (!place)
        return false;
    auto& known = restarts.edit(*place);
    if (restart.isInPod)
        known.exit = restart.exit;
    else
        known.at = restart.at;
    known.isInPod = known.isInScrapes = true;
    return true;
}

QString versionIn(const metrics::Layout& layout)
{
    for (const auto label : catalog::metricOf(metric::buildInfo).labels) {
        if (const auto values = metrics::valuesOfLabel(layout, QByteArrayView(label)); !values.isEmpty())
            return values.first().left(60);
    }
    return {};
}

void changeReadiness(History<ProcessHistory::ReadinessSpan>& spans, ProcessHistory::ReadinessSpan next)
{
    if (spans.empty() ? next.readiness == Readiness::Unseen
                      : spans.back().readiness == next.readiness && spans.back().failedChecks == next.failedChecks)
        return;
    if (!spans.empty())
        next.span.from = spans.editLast().span.to = std::max(next.span.from, spans.back().span.from);
    spans.push_back(std::move(next));
}

} // namespace

void ProcessAnalysis::add(const ReplicaScrape& current)
{
    const auto& step = current.step;
    const Instant time = current.span.to;
    auto& history = m_processes[current.replica()];
    if (step.isNew || step.cameBack) {
        const auto version = versionIn(*current.scraped.scrape.layout);
        if (!version.isEmpty() && (history.versions.empty() || history.versions.back().value != version))
            history.versions.push_back({time, version});
    }
    if (!step.restartedAfter)
        return;
    Restart restart{.at = std::clamp(step.started.value_or(time), std::min(*step.restartedAfter, time), time),
                    .isInScrapes = true};
    if (const auto start = current.index.sum(metric::processStart, current.values()); start > 0 && start < 1e11)
        restart.byNodesClock = WallTime(fromSeconds(*start));
    if (!joinCounterpart(restart, history.restarts))
        history.restarts.push_back(restart);
}

Instant ProcessAnalysis::instantOf(WallTime byNodesClock, Span possible) const
{
    return std::clamp(m_timeline.clock.find(byNodesClock), possible.from, possible.to);
}

Exit ProcessAnalysis::exitOf(const ContainerExit& exit, Instant now) const
{
    return {exit.finished ? std::optional(std::min(m_timeline.clock.find(*exit.finished), now)) : std::nullopt,
            exit.reason, exit.code};
}

void ProcessAnalysis::add(const ReplicaDescribed& described, Instant time)
{
    const auto& container = described.container;
    auto& history = m_processes[described.target.name];
    history.containers.push_back({time, container});
    if (!container.started)
        return;

    const auto [entry, isFirst] = m_known.try_emplace(described.target.name, Known{container, time});
    auto& known = entry->second;
    const bool isNew = container.started != known.container.started
                       || (!container.exit && container.restartCount > known.container.restartCount);
    if (isNew) {
        addRestartsOfPod(history, container, known, time);
        known = {container, time};
    } else if (isFirst && container.previousExit) {
        // It may explain a restart that the scrapes have shown.
        joinCounterpart({m_timeline.clock.find(*container.started), exitOf(*container.previousExit, time),
                         container.started, false, true},
                        history.restarts);
    }
    known.container.exit = container.exit;

    auto& stops = history.stops;
    if (!stops.empty() && stops.back().span.isOpen() && (isNew || !container.exit))
        stops.editLast().span.to = instantOf(*container.started, {stops.back().span.from, time});
    if (container.exit && (stops.empty() || !stops.back().span.isOpen())) {
        const auto exit = exitOf(*container.exit, time);
        stops.push_back({{std::max(exit.at.value_or(time), stops.empty() ? Instant() : stops.back().span.to)}, exit});
    }
}

void ProcessAnalysis::addRestartsOfPod(ProcessHistory& history, const ContainerInfo& container, const Known& known,
                                       Instant time) const
{
    // A pod that was replaced starts to count anew, and knows nothing of the old one's end.
    const int count = container.restartCount - known.container.restartCount;
    const auto& exit = count > 0 && container.previousExit ? container.previousExit
                       : count <= 1                        ? known.container.exit
                                                           : std::nullopt;
    const Restart restart{instantOf(*container.started, {Instant(), time}),
                          exit ? std::optional(exitOf(*exit, time)) : std::nullopt, container.started, false, true};
    auto& restarts = history.restarts;
    if (!joinCounterpart(restart, restarts))
        restarts.push_back(restart);

    // The status was not updated for the others, as while the API server was down. The scrapes may have shown some.
    const auto shown =
        std::ranges::count_if(restarts, [&](const Restart& each) { return !each.isInPod && each.at > known.seen; });
    for (auto missed = std::min<qsizetype>(count - 1 - shown, mostMissedRestarts); missed > 0; --missed)
        restarts.push_back({.at = restart.at, .isInScrapes = true, .isInPod = true});
}

Readiness ProcessAnalysis::add(const ReplicaProbed& probed, Instant time)
{
    const bool answers = probed.readiness == Readiness::Ready || probed.readiness == Readiness::NotReady;
    m_anyHasAnswered = m_anyHasAnswered || answers;
    // If no replica has ever answered, their ports may just not be on loopback.
    const auto readiness = m_anyHasAnswered ? probed.readiness : Readiness::Unseen;
    auto& history = m_processes[probed.target.name];
    history.probed = time;
    // A check that fails takes seconds to say so.
    changeReadiness(history.readiness,
                    {{probed.readiness == Readiness::Ready ? time : probed.started}, readiness, probed.failedChecks});
    if (readiness == Readiness::Silent && time - probed.started < 3s && !history.readiness.back().refusedSince)
        history.readiness.editLast().refusedSince = probed.started;
    return readiness;
}

void ProcessAnalysis::loseSight(const QString& replica, Instant time)
{
    if (const auto found = m_processes.find(replica); found != m_processes.end())
        changeReadiness(found->second.readiness, {{time}});
}

void ProcessAnalysis::slept(Span span)
{
    for (auto& [replica, history] : m_processes)
        changeReadiness(history.readiness, {{span.from}});
}

} // namespace leaseline::analysis
