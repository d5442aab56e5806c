#include "model/collect/store/import.h"

#include "model/base/text.h"
#include "model/catalog/metrics.h"
#include "model/collect/common/sequencer.h"
#include "model/collect/store/scrapes/leadership.h"
#include "model/collect/store/scrapes/reader.h"

#include <QEventLoop>

namespace leaseline::collect {

namespace {

using prometheus::TimedFacts;

/// This makes an answer of about 4 MB for three schedulers.
constexpr int scrapesPerWindow = 120;
constexpr Duration longestWindow = 1h;
constexpr Duration longestRange = 31 * 24h;
/// Reading starts this long before the range, because the first scrapes in it need earlier ones to take their increases
/// from.
constexpr Duration lookBack = 5min;
constexpr Duration importAnswerTime = 30s;
/// Each retry asks for half as long a window.
constexpr int triesPerWindow = 4;

class Import {
public:
    Import(const ImportRequest& request, const ImportHandlers& handlers)
        : m_request(request)
        , m_handlers(handlers)
        , m_credentials(request.cluster.value_or(kube::ClusterAccess()), m_clock)
        , m_store(request.address, m_clock, &m_credentials, importAnswerTime)
    {
        m_reader.scrapes().setOrigin(request.from);
    }

    Result<QStringList> run();

private:
    void readWindow();
    void takeScrapes(prometheus::Reader::Batch batch);
    void readLeases();
    void fail(const kube::Failure& failure);
    void take(prometheus::Reader::Batch batch);
    void begin(const TimedFacts& first);
    void add(Instant time, Fact fact)
    {
        m_sequencer.add(time, m_request.from + time.time_since_epoch(), std::move(fact));
    }
    void end(std::optional<Error> error);
    Instant instantOf(WallTime time) const { return Instant(time - m_request.from); }

    const ImportRequest& m_request;
    const ImportHandlers& m_handlers;
    QEventLoop m_loop;
    RunClock m_clock;
    kube::Credentials m_credentials;
    prometheus::Store m_store;
    prometheus::Reader m_reader{m_store};
    prometheus::SampledLeases m_leases;
    prometheus::ClaimedLease m_claims;
    Sequencer m_sequencer{0s};

    /// The window of time that is being read. The first one is the `lookBack` before the range.
    WallTime m_after = m_request.from - lookBack;
    WallTime m_until = m_request.from;
    Duration m_longestWindow = longestWindow;
    int m_failures = 0;
    /// The window's scrapes wait here while its Leases are read, which has been done up to `m_leasesUntil`.
    std::optional<prometheus::Reader::Batch> m_scrapes;
    WallTime m_leasesUntil;
    /// Whether leadership comes from kube-state-metrics' Lease series. The first window that has a scheduler decides.
    std::optional<bool> m_usesLeases;
    bool m_hasBegun = false;
    Instant m_nextTick{1s};
    QString m_version;
    QString m_partial;
    std::optional<Error> m_error = Error{"The import was cancelled, and nothing was written."};
};

Result<QStringList> Import::run()
{
    QTimer progress;
    QObject::connect(&progress, &QTimer::timeout, [this] {
        if (!m_handlers.goOn(
                std::max(0.0, toSeconds(m_after - m_request.from) / toSeconds(m_request.to - m_request.from))))
            m_loop.quit();
    });
    progress.start(100ms);
    readWindow();
    m_loop.exec();
    if (m_error)
        return *m_error;

    QStringList notes(
        *m_usesLeases ? "Leadership is from kube-state-metrics' Lease series."
                      : "The store has no Lease series, so leadership is from what the schedulers say of themselves.");
    if (!m_partial.isEmpty())
        notes << "The store gave partial results, which show as gaps: " + m_partial;
    return notes;
}

void Import::readWindow()
{
    m_reader.read({m_after, m_until, m_until},
                  [this](auto batch) { batch ? takeScrapes(std::move(*batch)) : fail(batch.error()); });
}

void Import::takeScrapes(prometheus::Reader::Batch batch)
{
    if (!m_usesLeases && !m_reader.scrapes().routes().empty())
        m_usesLeases = m_reader.jobs().hasLeases;
    if (m_usesLeases != true) {
        take(std::move(batch));
        return;
    }
    m_scrapes = std::move(batch);
    m_leasesUntil = m_after;
    readLeases();
}

void Import::readLeases()
{
    const auto until = std::min(m_until, m_leasesUntil + m_longestWindow);
    m_store.select(prometheus::leasesSelection(m_request.address.selector(), until - m_leasesUntil + 1ms), until,
                   [this, until](const auto& answer) {
                       if (!answer) {
                           fail(answer.error());
                           return;
                       }
                       // A Lease goes before a scrape of the same moment.
                       auto& facts = m_scrapes->facts;
                       std::ranges::move(m_leases.take(*answer, m_request.from, until),
                                         std::inserter(facts, facts.begin()));
                       if (m_scrapes->partial.isEmpty())
                           m_scrapes->partial = answer->partial;
                       m_leasesUntil = until;
                       prometheus::sortByTime(facts);
                       until < m_until ? readLeases() : take(*std::exchange(m_scrapes, std::nullopt));
                   });
}

void Import::fail(const kube::Failure& failure)
{
    // If the store is busy, or limits the size of its answers, a shorter window may succeed.
    const bool isWorthRetrying = failure.fault == kube::Fault::Timeout || failure.status == 422 || failure.status == 429
                                 || failure.status >= 500 || failure.tooLarge
                                 || (m_hasBegun && failure.fault == kube::Fault::Unreachable);
    if (!isWorthRetrying || ++m_failures >= triesPerWindow) {
        end(Error{QString("Can't read %1: %2. %3")
                      .arg(m_request.address.shown(), failure.detail, failure.nextStep)
                      .trimmed()});
        return;
    }
    if (m_scrapes || m_until > m_request.from)
        m_longestWindow = std::max<Duration>(
            std::chrono::floor<std::chrono::seconds>(std::min(m_longestWindow, m_until - m_after) / 2), 1s);
    if (!m_scrapes && m_until > m_request.from)
        m_until = std::min(m_until, m_after + m_longestWindow);
    QTimer::singleShot(toTimeout(std::clamp<Duration>(failure.retryAfter, 500ms, 1min)), &m_loop,
                       [this] { m_scrapes ? readLeases() : readWindow(); });
}

void Import::begin(const TimedFacts& first)
{
    const auto& cluster = m_reader.jobs().cluster;
    const QString context = !cluster.isEmpty()  ? cluster
                            : m_request.cluster ? plainLine(m_request.cluster->context)
                                                : m_request.address.access().api.base.host();
    add({}, RunStarted{.context = context,
                       .server = m_request.address.shown(),
                       .interval = m_reader.scrapes().interval().value_or(1s),
                       .podWatch = false,
                       .leaselineVersion = LEASELINE_VERSION,
                       .imported = true});
    for (const auto source : {Source::Nodes, Source::MetricsServer, Source::ApiServer})
        add({}, SourceFailed{Target::only(source), GapCause::NotExposed, "an import lacks it"});
    if (first.empty())
        add({}, prometheus::noSchedulersIn(m_request.address, {}));
    if (m_usesLeases != false && std::ranges::none_of(first, [](const auto& timed) {
            return std::holds_alternative<LeasesSeen>(timed.fact);
        }))
        add({}, prometheus::noLeasesSince({}));
    m_hasBegun = true;
}

void Import::take(prometheus::Reader::Batch batch)
{
    if (!m_hasBegun)
        begin(batch.facts);
    const Instant start = std::max(Instant(), instantOf(m_after));
    add(start, batch.partial.isEmpty() ? Fact(SourceAlive{Target::only(Source::Prometheus)})
                                       : prometheus::partialResults(batch.partial, start));
    if (!batch.partial.isEmpty())
        m_partial = batch.partial;

    for (auto& timed : batch.facts) {
        if (auto lease = m_usesLeases == false ? m_claims.take(timed) : std::nullopt)
            add(timed.time, std::move(*lease));
        if (const auto* scraped = std::get_if<Scraped>(&timed.fact); scraped != nullptr && m_version.isEmpty()) {
            const auto& layout = *scraped->scrape.layout;
            const auto info = std::ranges::find(layout, catalog::metricOf(metric::buildInfo).seriesNames().front(),
                                                &metrics::SeriesKey::name);
            if (info != layout.end())
                add(timed.time, VersionSeen{m_version = plainLine(QString::fromUtf8(info->label("git_version")), 60)});
        }
        add(timed.time, std::move(timed.fact));
    }
    // Without ticks it would look as if Leaseline had slept.
    for (; m_nextTick <= instantOf(m_until); m_nextTick += 2s)
        add(m_nextTick, Tick{});
    const bool isLast = m_until >= m_request.to;
    if (isLast)
        add(instantOf(m_until), RunEnded{});

    auto error = m_handlers.store(m_sequencer.releaseAll());
    if (!error && isLast && !m_usesLeases) {
        const auto nothing = prometheus::noSchedulersIn(m_request.address, {});
        error = Error{nothing.detail + " in this range. Check the times, and how long the store keeps samples. "
                      + nothing.nextStep};
    }
    if (error || isLast) {
        end(error);
        return;
    }
    m_failures = 0;
    m_after = m_until;
    m_until =
        std::min(m_request.to,
                 m_after + std::min(m_longestWindow, scrapesPerWindow * m_reader.scrapes().interval().value_or(2s)));
    readWindow();
}

void Import::end(std::optional<Error> error)
{
    m_error = std::move(error);
    m_loop.quit();
}

} // namespace

std::optional<Error> ImportRequest::problem() const
{
    if (to - from < 1s)
        return Error{
            "The range must end at least a second after it starts, and not in the future. Check --from and --to."};
    if (to - from > longestRange || from < WallTime(longestRange))
        return Error{"An import takes at most 31 days. Choose a shorter range."};
    return std::nullopt;
}

Result<QStringList> importRange(const ImportRequest& request, const ImportHandlers& handlers)
{
    if (const auto problem = request.problem())
        return *problem;
    return Import(request, handlers).run();
}

} // namespace leaseline::collect
