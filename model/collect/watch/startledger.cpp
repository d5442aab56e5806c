#include "model/collect/watch/startledger.h"

#include "model/base/text.h"
#include <algorithm>
#include <cmath>

namespace leaseline::collect {
namespace {

constexpr size_t namesOfAKind = 3;

/// By up to a tenth. The ages are stored each second, and so must fall into few buckets.
Duration roundedDown(Duration age)
{
    constexpr double step = 1.1;
    return age < 250ms ? 0s : fromSeconds(std::pow(step, std::floor(std::log(toSeconds(age)) / std::log(step))));
}

} // namespace

void StartLedger::replace(PodList pods, Instant now)
{
    auto known = std::exchange(m_flights, {});
    m_cohorts.clear();
    m_heldCohorts.clear();
    m_apart = 0;
    m_interval.followsList = true;
    const When sinceCurrent{std::exchange(m_currentAt, now), now};
    for (; !pods.empty(); pods.pop_front()) {
        const auto& pod = pods.front();
        auto before = known.extract(pod.uid);
        if (pod.isMirror || (pod.state == SeenPod::State::Over && before.empty()))
            continue;
        const auto [place, isNew] =
            m_flights.try_emplace(pod.uid, before.empty() ? Flight{.created = sinceCurrent} : before.mapped());
        if (!isNew)
            continue;
        countInFlight(place->second, 1);
        pod.state == SeenPod::State::Over ? finish(place, pod.end, sinceCurrent)
                                          : advance(place->second, pod, sinceCurrent);
    }
}

bool StartLedger::update(const SeenPod& pod, Instant now, bool replayed)
{
    const auto when = timeEvent(now, replayed);
    auto place = m_flights.find(pod.uid);
    const bool isNew = place == m_flights.end();
    // A pod that has run comes back to the watch when it fails, or when its node has lost its containers.
    if (isNew && (pod.hasBegun || pod.isMirror || pod.state == SeenPod::State::Over))
        return false;
    if (isNew) {
        place = m_flights.emplace(pod.uid, Flight{.created = when, .cameWithNode = pod.hasNode}).first;
        countInFlight(place->second, 1);
        m_interval.createdWithNode += pod.hasNode ? 1 : 0;
    }
    pod.state == SeenPod::State::Over ? finish(place, pod.end, when) : advance(place->second, pod, when);
    return isNew;
}

void StartLedger::remove(const SeenPod& pod, Instant now, bool replayed)
{
    const auto when = timeEvent(now, replayed);
    if (const auto place = m_flights.find(pod.uid); place != m_flights.end())
        finish(place, pod.hasNode && pod.state != SeenPod::State::Over ? SeenPod::End::Ran : pod.end, when);
}

void StartLedger::visit(const std::function<void(const PodKey&, std::string_view, std::string_view)>& take) const
{
    for (const auto& [uid, flight] : m_flights)
        take(uid, flight.name(), flight.node());
}

void StartLedger::confuse(const std::vector<PodKey>& uids)
{
    std::vector<Flight*> flights;
    When any{stillOpen, beforeTheRun};
    for (const auto& uid : uids) {
        if (const auto place = m_flights.find(uid); place != m_flights.end()) {
            const auto& created = flights.emplace_back(&place->second)->created;
            any = {std::min(any.from, created.from), std::max(any.to, created.to)};
        }
    }
    for (auto* flight : flights) {
        countInFlight(*flight, -1);
        flight->created = any;
        countInFlight(*flight, 1);
    }
}

PodStarts StartLedger::cut(Instant now)
{
    auto interval = std::exchange(m_interval, {});
    interval.apartInFlight = m_apart;
    for (const auto& [seen, count] : m_cohorts) {
        const Duration age = std::max<Duration>(now - seen, 0s);
        interval.inFlight.add(interval.inFlight.buckets.empty() ? age : roundedDown(age), count);
    }
    for (const auto& [seen, count] : m_heldCohorts) {
        interval.inFlight.add(0s, count);
        interval.oldestHeld = std::max(interval.oldestHeld, now - seen);
    }
    return interval;
}

std::vector<NamedPod> StartLedger::takeNames(Instant now)
{
    // A pod that was created just now is no news.
    constexpr Duration youngest = 2s;
    std::vector<const Flight*> oldest;
    for (const auto& [uid, flight] : m_flights) {
        if (!flight.name().empty() && now - flight.created.to > youngest)
            oldest.push_back(&flight);
    }
    const auto last = oldest.begin() + qsizetype(std::min(oldest.size(), namesOfAKind));
    std::ranges::partial_sort(oldest, last, {},
                              [](const Flight* flight) { return std::pair(flight->created.to, flight->name()); });
    auto named = std::exchange(m_slowest, {});
    std::transform(oldest.begin(), last, std::back_inserter(named),
                   [&](const Flight* flight) { return flight->namedAt(now, false); });
    return named;
}

NamedPod StartLedger::Flight::namedAt(Instant time, bool hasStarted) const
{
    return {plainLine(QString::fromUtf8(QByteArrayView(name()))),
            plainLine(QString::fromUtf8(QByteArrayView(node()))),
            time,
            time - created.to,
            hasStarted,
            isApart};
}

StartLedger::When StartLedger::timeEvent(Instant now, bool replayed)
{
    m_currentAt = replayed ? m_currentAt : now;
    return {m_currentAt, now};
}

void StartLedger::advance(Flight& flight, const SeenPod& pod, When when)
{
    countInFlight(flight, -1);
    if (pod.hasNode && !flight.bound)
        flight.bound = when;
    flight.nameLength = quint32(pod.name.size());
    flight.names = pod.name + pod.node;
    flight.names.shrink_to_fit();
    flight.isApart = flight.isApart || pod.state != SeenPod::State::Waiting;
    flight.mayBeHeld = pod.hasClaims && !pod.hasNode;
    countInFlight(flight, 1);
}

void StartLedger::finish(Flights::iterator place, SeenPod::End end, When when)
{
    const auto flight = m_flights.extract(place).mapped();
    countInFlight(flight, -1);
    if (end == SeenPod::End::Ran) {
        addStart(flight, when);
        return;
    }
    ++(end == SeenPod::End::Failed ? m_interval.failed : m_interval.deleted);
    if (!flight.isApart && !flight.mayBeHeld && when.from > flight.created.to)
        m_interval.abandoned.add(when.from - flight.created.to);
}

void StartLedger::addStart(const Flight& flight, When when)
{
    const auto isExact = [](When each) { return each.from == each.to; };
    const auto& created = flight.created;
    if (flight.isApart) {
        ++m_interval.apartStarted;
    } else if (!isExact(created) || !isExact(when)) {
        m_interval.untimedAtLeast.add(std::max(when.from, created.to) - created.to);
        if (created.from != beforeTheRun)
            m_interval.untimedAtMost.add(when.to - created.from);
    } else {
        m_interval.timed.add(when.to - created.to);
        if (!flight.name().empty()
            && (m_slowest.size() < namesOfAKind || when.to - created.to > m_slowest.back().took)) {
            m_slowest.push_back(flight.namedAt(when.to, true));
            std::ranges::sort(m_slowest, std::greater(), &NamedPod::took);
            m_slowest.resize(std::min(m_slowest.size(), namesOfAKind));
        }
        if (!flight.bound || !isExact(*flight.bound))
            return;
        m_interval.onNode.add(when.to - flight.bound->to);
        if (!flight.cameWithNode)
            m_interval.untilBound.add(flight.bound->to - created.to);
    }
}

void StartLedger::countInFlight(const Flight& flight, int change)
{
    using Twentieths = std::chrono::duration<qint64, std::ratio<1, 20>>;
    if (flight.isApart) {
        m_apart += change;
        return;
    }
    const Instant seen = std::chrono::ceil<Twentieths>(flight.created.to);
    auto& cohorts = flight.mayBeHeld ? m_heldCohorts : m_cohorts;
    if ((cohorts[seen] += change) == 0)
        cohorts.erase(seen);
}

} // namespace leaseline::collect
