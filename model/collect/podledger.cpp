#include "model/collect/podledger.h"

namespace leaseline::collect {

namespace {

using State = PodSighting::State;

/// Any pod may name any scheduler, so the names are bounded.
constexpr size_t schedulerNamesLimit = 64;

int* counterOf(Backlog& backlog, State state)
{
    switch (state) {
    case State::Waiting: return &backlog.waiting;
    case State::Unschedulable: return &backlog.unschedulable;
    case State::Gated: return &backlog.gated;
    case State::Over: break;
    }
    return nullptr;
}

} // namespace

void PodLedger::replace(const std::vector<PodSighting>& pods, Instant now)
{
    const auto known = std::exchange(m_pods, {});
    m_counts.clear();
    m_pending = 0;
    m_interval = {.from = now};
    for (const auto& pod : pods) {
        auto& entry = m_pods[pod.uid];
        if (entry.counts == nullptr)
            entry.counts = &countsOf(pod.schedulerName);
        if (const auto before = known.find(pod.uid); before != known.end())
            entry.waitingSince = before->second.waitingSince;
        setState(entry, pod.state);
    }
}

void PodLedger::update(const PodSighting& pod, Instant now, bool replayed)
{
    auto& entry = m_pods[pod.uid];
    const bool isNew = entry.counts == nullptr;
    if (isNew) {
        entry.counts = &countsOf(pod.schedulerName);
        ++(replayed ? entry.counts->replayedCreated : entry.counts->created);
    }
    if ((isNew || entry.state == State::Gated) && pod.state != State::Gated && !replayed)
        entry.waitingSince = now;
    setState(entry, pod.state);
}

void PodLedger::remove(const PodSighting& pod, Instant now, bool replayed)
{
    auto found = m_pods.extract(pod.uid);
    if (found.empty())
        return;
    auto& entry = found.mapped();
    // A gated pod can't be bound, so it left for another reason, such as a label that the selector needs.
    const bool bound = pod.state == State::Waiting || pod.state == State::Unschedulable;
    setState(entry, State::Over);
    if (!bound)
        return;
    if (replayed) {
        ++entry.counts->replayedBinds;
        return;
    }
    auto& bursts = entry.counts->binds;
    if (bursts.empty() || now - bursts.back().last > BindBurst::longestPause)
        bursts.push_back({now, now});
    bursts.back().last = now;
    ++bursts.back().count;
    if (entry.waitingSince)
        m_interval.waits.add(now - *entry.waitingSince);
}

PodsCounted PodLedger::cut(Instant now)
{
    auto interval = std::exchange(m_interval, {.from = now, .peak = m_pending});
    for (auto& [name, counts] : m_counts) {
        const auto done = std::exchange(counts, {name, counts.backlog, counts.backlog.waiting});
        if (done.backlog.total() + done.waitingPeak + done.created + done.replayedCreated + done.replayedBinds > 0
            || !done.binds.empty())
            interval.schedulers.push_back(done);
    }
    return interval;
}

PodCounts& PodLedger::countsOf(const QString& schedulerName)
{
    const bool fits = m_counts.size() < schedulerNamesLimit || m_counts.contains(schedulerName)
                      || schedulerName == u"default-scheduler";
    const QString name = fits ? schedulerName : "(others)";
    return m_counts.try_emplace(name, PodCounts{name}).first->second;
}

void PodLedger::setState(Entry& entry, State state)
{
    auto& backlog = entry.counts->backlog;
    if (int* before = counterOf(backlog, std::exchange(entry.state, state))) {
        --*before;
        --m_pending;
    }
    if (int* after = counterOf(backlog, state)) {
        ++*after;
        ++m_pending;
    }
    entry.counts->waitingPeak = std::max(entry.counts->waitingPeak, backlog.waiting);
    m_interval.peak = std::max(m_interval.peak, m_pending);
}

} // namespace leaseline::collect
