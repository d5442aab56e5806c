#include "model/collect/store/livereader.h"

#include <set>

namespace leaseline::collect {

namespace {

/// How far back to read. It is enough to learn the longest usual scrape interval from, and the most that is read after
/// an outage.
constexpr Duration history = 5min;
/// A scrape's samples are dated at its start, but stored at its end, which may be this much later.
constexpr Duration scrapeTimeout = 10s;
constexpr Duration jobSearchPeriod = 30s;
/// A component that the store has, and fails to give this many times at the start, is left to our own routes.
constexpr int mostFailuresAtStart = 3;

/// Thins out the scrapes that piled up while the store could not be read. Counters are cumulative, so of those older
/// than `before` only the last of each unbroken series of scrapes is needed. All failures are kept.
void dropSuperseded(prometheus::TimedFacts& facts, Instant before)
{
    std::set<QString> scrapedLater;
    prometheus::TimedFacts kept;
    for (auto timed = facts.rbegin(); timed != facts.rend(); ++timed) {
        const auto target = targetOf(timed->fact);
        const bool isScrape = std::holds_alternative<Scraped>(timed->fact);
        if (target && !isScrape)
            scrapedLater.erase(target->name);
        // The scrape from before the run is kept, because the first increases are taken from it.
        if (!isScrape || scrapedLater.insert(target->name).second || timed->time >= before || timed->time <= Instant())
            kept.push_back(std::move(*timed));
    }
    facts.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
}

} // namespace

LiveReader::LiveReader(const Context& context, const catalog::Component& component, LiveReader* first,
                       UseOwnRoutes useOwnRoutes)
    : m_context(context)
    , m_component(component)
    , m_first(first)
    , m_useOwnRoutes(std::move(useOwnRoutes))
    , m_store(*context.settings.prometheus, context.clock, &context.credentials, context.settings.answerTime())
    , m_reader(m_store, component, context.settings.metricRequests, first != nullptr ? &first->m_reader : nullptr)
    , m_pacer(
          context.clock, context.settings.prometheusPeriod(), [this] { attempt(); }, [this] { m_store.reset(); })
    , m_state(component.mayBeHidden ? State::Undecided : State::FromStore)
{
    m_reader.scrapes().setShortestInterval(context.settings.shortestStoreIntervalOf(component));
    m_pacer.hurry();
}

void LiveReader::noteOwnRoute(Fact& fact)
{
    if (m_state != State::TryingOwnRoutes)
        return;
    if (std::holds_alternative<Scraped>(fact))
        m_state = State::FromOwnRoutes;
    auto* failure = std::get_if<SourceFailed>(&fact);
    if (failure != nullptr && m_lack && (failure->cause == GapCause::NotExposed || m_reader.jobs().doubt)) {
        failure->detail += ", and " + m_lack->detail;
        failure->nextStep = m_lack->nextStep;
    }
}

void LiveReader::attempt()
{
    if (m_state == State::FromOwnRoutes && m_first != nullptr)
        m_pacer.rest(24h);
    else if (!m_timedAt || m_pacer.started() - *m_timedAt >= jobSearchPeriod || m_state == State::FromOwnRoutes)
        askTime();
    else
        read();
}

void LiveReader::askTime()
{
    m_store.query("time()", {}, [this](const Result<prometheus::Answer, kube::Failure>& answer) {
        if (!answer || answer->series.empty()) {
            fail(answer ? kube::Failure{kube::Fault::Malformed, "the store does not tell its time",
                                        "Check that it has the Prometheus API."}
                        : answer.error());
            return;
        }
        // The store read its clock between our request and its response. The old offset is kept while it fits that
        // span, so that the times between samples don't jump.
        const auto now = m_context.clock.now();
        const auto theirs = answer->series.front().samples.front().time;
        const auto earliest = theirs - now.time_since_epoch();
        // VictoriaMetrics rounds its time down to a second.
        const Duration rounding = theirs.time_since_epoch() % 1s == 0s ? 1s : 0s;
        const auto latest = theirs + rounding - m_pacer.started().time_since_epoch();
        if (origin() == WallTime())
            origin() = m_context.clock.wall() - now.time_since_epoch();
        if (origin() < earliest - 100ms || origin() > latest + 100ms)
            origin() = std::max(earliest + (latest - earliest) / 2, std::min(latest, earliest + 50ms));
        m_timedAt = m_pacer.started();
        m_state == State::FromOwnRoutes ? take({}, now) : read();
    });
}

void LiveReader::read()
{
    m_reader.scrapes().setOrigin(origin());
    const auto onStoreClock = [this](Instant time) {
        return std::chrono::floor<std::chrono::milliseconds>(origin() + time.time_since_epoch());
    };
    const Instant until = m_context.clock.now() - m_context.settings.prometheusDelay;
    const bool searchesForJobs = m_timedAt == m_pacer.started() || m_reader.scrapes().routes().empty();
    const Instant after =
        searchesForJobs || !m_readUntil ? until - history : std::max(until - history, *m_readUntil - 2 * scrapeTimeout);
    const Instant settled = until - std::min(scrapeTimeout, m_reader.scrapes().interval().value_or(scrapeTimeout));
    m_reader.read({onStoreClock(after), onStoreClock(until), onStoreClock(settled), !searchesForJobs},
                  [this, until](auto batch) { batch ? take(std::move(*batch), until) : fail(batch.error()); });
}

void LiveReader::take(prometheus::Reader::Batch batch, Instant until)
{
    const auto started = m_pacer.started();
    const bool hasRoutes = !m_reader.scrapes().routes().empty();
    const bool takesOver = hasRoutes && m_state == State::TryingOwnRoutes;
    if (takesOver)
        m_useOwnRoutes(m_component, false);
    if (hasRoutes && m_state != State::FromOwnRoutes)
        m_state = State::FromStore;
    m_readUntil = until;
    if (std::exchange(m_failuresInARow, 0) > 0 || takesOver)
        dropSuperseded(batch.facts, m_context.clock.now() - m_context.settings.lateness());

    if (m_state == State::FromStore) {
        for (auto& [time, fact] : batch.facts)
            m_context.observeAt(time, std::move(fact));
        if (!hasRoutes)
            m_context.observe(m_reader.noReplicas(started));
    } else {
        m_lack = m_reader.noReplicas(started);
        fallBack();
    }
    if (m_first == nullptr)
        m_context.observe(batch.partial.isEmpty() ? Fact(SourceAlive{Target::only(Source::Prometheus)})
                                                  : prometheus::partialResults(batch.partial, started));
    rest();
}

void LiveReader::rest()
{
    // While no replica is known, each read repeats the costly search for their jobs, so it is done less often.
    if (m_state != State::FromStore || m_reader.scrapes().routes().empty()) {
        m_pacer.rest(m_state == State::FromStore || m_first == nullptr ? 5s : jobSearchPeriod);
        return;
    }
    // The first reader goes on at its pace, to notice when the store fails. The others wait until there is something to
    // read. A sample's time wavers a little around when it is due.
    const auto due = m_reader.scrapes().nextDue();
    const Duration untilReadable =
        due ? Instant(*due - origin()) + m_context.settings.prometheusDelay + 100ms - m_context.clock.now() : 0s;
    if (m_first != nullptr && untilReadable > m_context.settings.prometheusPeriod())
        m_pacer.rest(std::min(untilReadable, jobSearchPeriod));
    else
        m_pacer.succeeded();
}

void LiveReader::fail(kube::Failure failure)
{
    ++m_failuresInARow;
    if (m_first == nullptr)
        m_context.fail(Target::only(Source::Prometheus), failure, m_pacer.started());
    if (m_state == State::Undecided && (m_reader.jobs().names.isEmpty() || m_failuresInARow >= mostFailuresAtStart))
        fallBack();
    if (m_state == State::TryingOwnRoutes || m_state == State::FromOwnRoutes) {
        m_pacer.rest(
            std::max<Duration>(failure.retryAfter, std::min<Duration>(m_failuresInARow * 5s, jobSearchPeriod)));
        return;
    }

    failure.upstream = true;
    failure.detail.prepend("Prometheus can't be read: ");
    const auto& routes = m_reader.scrapes().routes();
    if (routes.empty())
        m_context.fail(Target::whole(m_component.source), failure, m_pacer.started());
    for (const auto& route : routes)
        m_context.observeAt(
            m_context.clock.now() - m_context.settings.prometheusDelay,
            failureOf({m_component.source, route.name}, failure, m_readUntil.value_or(m_pacer.started())));
    m_pacer.failed(failure.retryAfter);
}

void LiveReader::fallBack()
{
    if (m_state != State::Undecided)
        return;
    m_state = State::TryingOwnRoutes;
    m_useOwnRoutes(m_component, true);
}

} // namespace leaseline::collect
