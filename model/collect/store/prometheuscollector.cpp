#include "model/collect/store/prometheuscollector.h"

#include <set>

namespace leaseline::collect {

namespace {

/// How far back to read. It is enough to learn the longest usual scrape interval from, and the most that is read after
/// an outage.
constexpr Duration history = 5min;
/// A scrape's samples are dated at its start, but stored at its end, which may be this much later.
constexpr Duration scrapeTimeout = 10s;
constexpr Duration jobSearchPeriod = 30s;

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

PrometheusCollector::PrometheusCollector(const Context& context)
    : m_context(context)
    , m_store(*context.settings.prometheus, context.clock, &context.credentials, context.settings.answerTime())
    , m_pacer(
          context.clock, context.settings.prometheusPeriod(), [this] { attempt(); }, [this] { m_store.reset(); })
{
    m_pacer.hurry();
}

void PrometheusCollector::attempt()
{
    !m_timedAt || m_pacer.started() - *m_timedAt >= jobSearchPeriod ? askTime() : read();
}

void PrometheusCollector::askTime()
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
        if (m_origin == WallTime())
            m_origin = m_context.clock.wall() - now.time_since_epoch();
        if (m_origin < earliest - 100ms || m_origin > latest + 100ms)
            m_origin = std::max(earliest + (latest - earliest) / 2, std::min(latest, earliest + 50ms));
        m_reader.scrapes().setOrigin(m_origin);
        m_timedAt = m_pacer.started();
        read();
    });
}

void PrometheusCollector::read()
{
    const auto onStoreClock = [this](Instant time) {
        return std::chrono::floor<std::chrono::milliseconds>(m_origin + time.time_since_epoch());
    };
    const Instant until = m_context.clock.now() - m_context.settings.prometheusDelay;
    const bool searchesForJobs = m_timedAt == m_pacer.started() || m_reader.scrapes().routes().empty();
    const Instant after =
        searchesForJobs || !m_readUntil ? until - history : std::max(until - history, *m_readUntil - 2 * scrapeTimeout);
    const Instant settled = until - std::min(scrapeTimeout, m_reader.scrapes().interval().value_or(scrapeTimeout));
    m_reader.read({onStoreClock(after), onStoreClock(until), onStoreClock(settled), !searchesForJobs},
                  [this, until](auto batch) { batch ? take(std::move(*batch), until) : fail(batch.error()); });
}

void PrometheusCollector::take(prometheus::Reader::Batch batch, Instant until)
{
    const auto started = m_pacer.started();
    m_readUntil = until;
    if (std::exchange(m_isFailing, false))
        dropSuperseded(batch.facts, m_context.clock.now() - m_context.settings.lateness());
    for (auto& [time, fact] : batch.facts)
        m_context.observeAt(time, std::move(fact));

    if (m_reader.scrapes().routes().empty())
        m_context.observe(prometheus::noSchedulersIn(m_store.address(), started));
    if (batch.partial.isEmpty())
        m_context.observe(SourceAlive{Target::only(Source::Prometheus)});
    else
        m_context.observe(prometheus::partialResults(batch.partial, started));
    // While no scheduler is known, each read repeats the costly search for their jobs, so it is done less often.
    m_reader.scrapes().routes().empty() ? m_pacer.rest(5s) : m_pacer.succeeded();
}

void PrometheusCollector::fail(kube::Failure failure)
{
    m_isFailing = true;
    m_context.fail(Target::only(Source::Prometheus), failure, m_pacer.started());

    failure.upstream = true;
    failure.detail.prepend("Prometheus can't be read: ");
    const auto& routes = m_reader.scrapes().routes();
    if (routes.empty())
        m_context.fail(Target::anyScheduler(), failure, m_pacer.started());
    for (const auto& route : routes)
        m_context.observeAt(
            m_context.clock.now() - m_context.settings.prometheusDelay,
            failureOf({Source::Scheduler, route.name}, failure, m_readUntil.value_or(m_pacer.started())));
    m_pacer.failed(failure.retryAfter);
}

} // namespace leaseline::collect
