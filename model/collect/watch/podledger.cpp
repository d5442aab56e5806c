#include "model/collect/watch/podledger.h"

namespace leaseline::collect {

namespace {

using State = SeenPod::State;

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

void PodLedger::replace(const PodList& pods, Instant now)
{
    const auto known = std::exchange(m_pods, {});
    m_groups.clear();
    m_reasons.clear();
    m_pending = 0;
    m_interval = {.from = now};
    for (const auto& pod : pods) {
        if (pod.hasNode)
            continue;
        const auto [place, isNew] = m_pods.try_emplace(
            pod.uid, TrackedPod{&groupOf(pod.schedulerName), State::Over, pod.hasClaims, false, now});
        auto& entry = place->second;
        if (const auto before = known.find(pod.uid);
            isNew && before != known.end() && before->second.state != State::Gated) {
            entry.since = before->second.since;
            entry.isTimed = before->second.isTimed;
        }
        setState(entry, pod.state);
        setReasons(entry, pod.reasons);
    }
}

void PodLedger::update(const SeenPod& pod, Instant now, bool replayed)
{
    auto& entry = m_pods[pod.uid];
    const bool isNew = entry.group == nullptr;
    if (isNew) {
        entry.group = &groupOf(pod.schedulerName);
        entry.hasClaims = pod.hasClaims;
        ++(replayed ? entry.group->counts.replayedCreated : entry.group->counts.created);
    }
    if ((isNew || entry.state == State::Gated) && pod.state != State::Gated) {
        entry.since = now;
        entry.isTimed = !replayed;
    }
    setState(entry, pod.state);
    setReasons(entry, pod.reasons);
}

void PodLedger::remove(const SeenPod& pod, Instant now, bool replayed)
{
    auto found = m_pods.extract(pod.uid);
    if (found.empty())
        return;
    auto& entry = found.mapped();
    // A gated pod can't be bound, so it left for another reason, such as a label that the selector needs.
    const bool bound = pod.state == State::Waiting || pod.state == State::Unschedulable;
    setState(entry, State::Over);
    setReasons(entry, {});
    if (!bound)
        return;
    auto& counts = entry.group->counts;
    if (replayed) {
        ++counts.replayedBinds;
        return;
    }
    auto& bursts = counts.binds;
    if (bursts.empty() || now - bursts.back().last > BindBurst::longestPause)
        bursts.push_back({now, now});
    bursts.back().last = now;
    ++bursts.back().count;
    if (entry.isTimed)
        counts.waits.add(now - entry.since);
}

void PodLedger::confuse(const std::vector<PodKey>& uids)
{
    for (const auto& uid : uids) {
        if (const auto place = m_pods.find(uid); place != m_pods.end())
            place->second.isTimed = false;
    }
}

PodsCounted PodLedger::cut(Instant now)
{
    auto interval = std::exchange(m_interval, {.from = now, .peak = m_pending});
    interval.reasons = countReasons();
    for (auto& [name, group] : m_groups) {
        auto done = std::exchange(group.counts, {name, group.counts.backlog, group.counts.backlog.waiting});
        done.oldestWait = group.waitingSince.empty() ? 0s : now - *group.waitingSince.begin();
        done.waitingWithClaims = group.waitingWithClaims;
        group.counts.peak = group.counts.backlog.total();
        if (done.backlog.total() + done.waitingPeak + done.created + done.replayedCreated + done.replayedBinds > 0
            || !done.binds.empty())
            interval.schedulers.push_back(std::move(done));
    }
    return interval;
}

PodLedger::ComponentPods& PodLedger::groupOf(const QString& schedulerName)
{
    const bool fits = m_groups.size() < schedulerNamesLimit || m_groups.contains(schedulerName)
                      || schedulerName == u"default-scheduler";
    const QString name = fits ? schedulerName : "(others)";
    return m_groups.try_emplace(name, ComponentPods{{name}}).first->second;
}

void PodLedger::setReasons(TrackedPod& entry, const QStringList& reasons)
{
    // A plugin may word its reason differently for each pod.
    constexpr size_t mostLists = 64;
    if (const auto* before = std::exchange(entry.reasons, nullptr); before != nullptr && --m_reasons.at(*before) == 0)
        m_reasons.erase(QStringList(*before));
    if (reasons.isEmpty())
        return;
    const bool fits = m_reasons.size() < mostLists || m_reasons.contains(reasons);
    auto& [list, pods] = *m_reasons.try_emplace(fits ? reasons : QStringList("(others)")).first;
    ++pods;
    entry.reasons = &list;
}

std::vector<PendingReason> PodLedger::countReasons() const
{
    std::vector<PendingReason> all;
    for (const auto& [reasons, pods] : m_reasons) {
        for (const auto& reason : reasons) {
            const auto known = std::ranges::find(all, reason, &PendingReason::reason);
            auto& counts = known != all.end() ? *known : all.emplace_back(PendingReason{reason});
            counts.pods += pods;
            counts.leadingFor += reason == reasons.first() ? pods : 0;
        }
    }
    return all;
}

void PodLedger::setState(TrackedPod& entry, State state)
{
    auto& group = *entry.group;
    if (entry.state == State::Waiting) {
        group.waitingSince.erase(group.waitingSince.find(entry.since));
        group.waitingWithClaims -= entry.hasClaims ? 1 : 0;
    }
    if (state == State::Waiting) {
        group.waitingSince.insert(entry.since);
        group.waitingWithClaims += entry.hasClaims ? 1 : 0;
    }
    auto& backlog = group.counts.backlog;
    if (int* before = counterOf(backlog, std::exchange(entry.state, state))) {
        --*before;
        --m_pending;
    }
    if (int* after = counterOf(backlog, state)) {
        ++*after;
        ++m_pending;
    }
    group.counts.waitingPeak = std::max(group.counts.waitingPeak, backlog.waiting);
    group.counts.peak = std::max(group.counts.peak.value_or(0), backlog.total());
    m_interval.peak = std::max(m_interval.peak, m_pending);
}

} // namespace leaseline::collect
