#include "model/collect/store/scrapes/scrapelog.h"

namespace leaseline::prometheus {

void ScrapeLog::add(const ScrapeTimes& scrapeTimes)
{
    for (const auto* series : scrapeTimes.up) {
        for (const auto& [time, value] : series->samples)
            m_up[time] |= value != 0;
    }
    for (const auto& [labels, times] : scrapeTimes.copies) {
        auto& known = m_copies[labels];
        known.insert(times.begin(), times.end());
        m_upIsShared = m_upIsShared || showsOtherEndpoints(known);
    }
    m_upIsShared = m_upIsShared || scrapeTimes.up.size() > 1;

    // Until the store has scraped the replica successfully, the schedule can only be learned from `up`.
    if (!m_hasMetrics && !m_copies.empty()) {
        const auto last = m_schedule.last();
        m_schedule = {};
        if (last)
            m_schedule.note(*last);
        m_hasMetrics = true;
    } else if (!m_hasMetrics) {
        const bool hasFailed = hasFailure();
        std::vector<WallTime> times;
        for (const auto& [time, isUp] : m_up) {
            if (!isUp || !hasFailed)
                times.push_back(time);
        }
        m_schedule.learn(times);
    }
}

bool ScrapeLog::hasFailure() const
{
    return std::ranges::any_of(m_up, [](const auto& up) { return !up.second; });
}

/// Whether other endpoints write to `up` too. They do if `up` has samples between two punctual scrapes, at least twice.
bool ScrapeLog::showsOtherEndpoints(const std::set<WallTime>& scrapes) const
{
    const std::vector times(scrapes.begin(), scrapes.end());
    Duration shortest = 24h;
    for (size_t next = 1; next < times.size(); ++next)
        shortest = std::min(shortest, times[next] - times[next - 1]);
    int pausesWithUp = 0;
    for (size_t next = 1; next < times.size(); ++next) {
        if (times[next] - times[next - 1] < shortest * 3 / 2
            && m_up.upper_bound(times[next - 1]) != m_up.lower_bound(times[next]))
            ++pausesWithUp;
    }
    return pausesWithUp >= 2;
}

std::vector<ScrapeOutcome> ScrapeLog::takeOutcomes(WallTime settled)
{
    std::vector<ScrapeOutcome> outcomes;
    while (true) {
        learnAhead();
        const auto scrape = nextScrape();
        if (!scrape) {
            explainUntil(settled, std::nullopt, outcomes);
            break;
        }
        // The copy that is followed may still deliver.
        if (*scrape->copy != m_followedCopy && m_copies.contains(m_followedCopy)
            && std::max(settled, scrape->time) <= m_schedule.overdue())
            break;
        explainUntil(scrape->time, scrape->time, outcomes);
        m_followedCopy = *scrape->copy;
        m_lastScrape = scrape->time;
        m_schedule.note(scrape->time);
        m_isMissing = false;
        learnAhead();
        outcomes.push_back({ScrapeOutcome::Kind::Scraped, scrape->time, scrape->time, interval(), m_followedCopy});
    }
    forgetWhatIsTaken();
    return outcomes;
}

/// Learns the interval from scrapes that are not taken yet. The median then covers as many pauses after the present
/// scrape as before it, so it changes just where the store's interval did.
void ScrapeLog::learnAhead()
{
    const auto followed = m_copies.find(m_followedCopy);
    const auto copy = followed != m_copies.end() ? followed : m_copies.begin();
    if (copy == m_copies.end())
        return;
    std::vector<WallTime> ahead;
    for (auto time = copy->second.lower_bound(m_lastScrape);
         time != copy->second.end() && std::ssize(ahead) < ScrapeSchedule::pausesKept / 2 + 2; ++time)
        ahead.push_back(*time);
    m_schedule.learn(ahead);
}

std::optional<ScrapeLog::NextScrape> ScrapeLog::nextScrape() const
{
    // The clocks of two stores differ a little, so samples that lie close together may be in the wrong order.
    const auto after = std::max(m_schedule.last().value_or(WallTime()), m_lastScrape + interval() / 2);
    std::optional<NextScrape> earliest;
    for (const auto& [labels, times] : m_copies) {
        const auto time = times.upper_bound(after);
        if (time == times.end())
            continue;
        if (labels == m_followedCopy && *time <= m_schedule.overdue())
            return NextScrape{*time, &labels};
        if (!earliest || *time < earliest->time)
            earliest = {*time, &labels};
    }
    return earliest;
}

/// Adds an outcome for the scrapes that became overdue before `end`.
void ScrapeLog::explainUntil(WallTime end, std::optional<WallTime> scrape, std::vector<ScrapeOutcome>& outcomes)
{
    while (true) {
        auto failure = certainFailureBefore(scrape.value_or(WallTime::max()));
        if (!failure && end <= m_schedule.overdue())
            return;
        const auto step = m_schedule.interval();
        const auto due = failure ? failure->time : *m_schedule.last() + step;
        if (!failure)
            failure = failureAround(due);
        if (failure) {
            outcomes.push_back(*failure);
            m_schedule.note(std::max(due, failure->time));
            m_isMissing = false;
            continue;
        }

        if (!std::exchange(m_isMissing, true))
            outcomes.push_back({ScrapeOutcome::Kind::Missing, m_schedule.overdue(), due, interval()});
        // Skip to where the store has `up` again, and keep in step with the scrapes.
        const auto next = m_up.upper_bound(m_schedule.overdue());
        if (next == m_up.end() || next->first >= end)
            return;
        m_schedule.note(due + (next->first - due - step / 2) / step * step);
    }
}

/// The next failure that an `up` sample shows, if that sample came on time and can't be another endpoint's.
std::optional<ScrapeOutcome> ScrapeLog::certainFailureBefore(WallTime scrape) const
{
    const auto& last = m_schedule.last();
    // Until the first scrape, none can be overdue, so any failure counts.
    if (m_upIsShared && m_lastScrape != WallTime())
        return std::nullopt;
    const bool everySampleCounts = !m_hasMetrics && !hasFailure();
    for (auto up = m_up.upper_bound(last.value_or(WallTime()));
         up != m_up.end() && up->first < scrape && up->first <= m_schedule.overdue(); ++up) {
        if (!up->second || everySampleCounts)
            return failureOf(*up);
    }
    return std::nullopt;
}

std::optional<ScrapeOutcome> ScrapeLog::failureAround(WallTime due) const
{
    const auto step = m_schedule.interval();
    const auto end = m_up.upper_bound(m_schedule.overdue());
    // A sample of 0 is preferred, because another endpoint may answer while `/metrics` does not.
    const auto best = std::ranges::min_element(m_up.upper_bound(due - step / 2), end, {}, [&](const auto& up) {
        return std::pair(up.second, abs(up.first - due));
    });
    if (best == end || (best->second && m_upIsShared && abs(best->first - due) > step / 50))
        return std::nullopt;
    return failureOf(*best);
}

ScrapeOutcome ScrapeLog::failureOf(const std::pair<const WallTime, bool>& up) const
{
    return {up.second ? ScrapeOutcome::Kind::NoMetrics : ScrapeOutcome::Kind::Down, up.first, up.first, interval()};
}

void ScrapeLog::forgetWhatIsTaken()
{
    if (!m_schedule.last())
        return;
    // A few intervals are kept, because `showsOtherEndpoints` needs them.
    const auto keptFrom = *m_schedule.last() - 4 * m_schedule.interval();
    m_up.erase(m_up.begin(), m_up.lower_bound(keptFrom));
    for (auto& [labels, times] : m_copies)
        times.erase(times.begin(), times.lower_bound(keptFrom));
    std::erase_if(m_copies, [](const auto& copy) { return copy.second.empty(); });
}

} // namespace leaseline::prometheus
