#include "model/collect/store/import.h"

#include "model/base/text.h"
#include "model/catalog/metrics.h"
#include "model/collect/common/context.h"
#include "model/collect/common/sequencer.h"
#include "model/collect/store/componentimport.h"

#include <QEventLoop>

#include <list>

namespace leaseline::collect {

namespace {

constexpr Duration longestRange = 31 * 24h;
/// Reading starts this long before the range, because the first scrapes in it need earlier ones to take their increases
/// from.
constexpr Duration lookBack = 5min;

/// Of facts with the same time, which go first.
enum class Order { Store, Lease, Scrape };

/// Each component, and kube-state-metrics' Lease series, is read over a connection of its own and in windows of its
/// own. Their facts wait in `m_waiting` until all have been read past them.
class Import {
public:
    Import(const ImportRequest& request, const ImportHandlers& handlers);

    Result<QStringList> run();

private:
    void advance();
    void take(ComponentImport& part, WindowReader::Outcome outcome);
    void giveUpWindow(ComponentImport& part, kube::Failure failure);
    void chooseLeadership(ComponentImport& part, bool isFirstSight);
    void startLeases(ComponentImport& part);
    void takeLeases(WindowReader::Outcome outcome);
    void notePartial(const QString& warning, WallTime since);
    void begin();
    std::optional<Error> storeUntil(WallTime until);
    std::vector<WindowReader*> allWindows();
    WallTime doneUntil();
    Error errorOf(const kube::Failure& failure) const;
    std::optional<Error> errorIfEmpty() const;
    QStringList notes() const;

    void hold(Instant time, Order order, Fact fact) { m_waiting.emplace(std::pair(time, order), std::move(fact)); }
    void add(Instant time, Fact fact)
    {
        m_sequencer.add(time, m_request.from + time.time_since_epoch(), std::move(fact));
    }
    void end(std::optional<Error> error);
    Instant instantOf(WallTime time) const { return Instant(time - m_request.from); }
    Instant inRange(WallTime time) const { return std::max(Instant(), instantOf(time)); }

    const ImportRequest& m_request;
    const ImportHandlers& m_handlers;
    QEventLoop m_loop;
    RunClock m_clock;
    kube::Credentials m_credentials;
    /// The first says whether the store works.
    std::list<ComponentImport> m_parts;

    /// Whether leadership comes from kube-state-metrics' Lease series. The first window that has a replica decides.
    std::optional<bool> m_usesLeases;
    prometheus::Store m_leaseStore;
    prometheus::SampledLeases m_leases;
    std::optional<WindowReader> m_leaseWindows;

    std::multimap<std::pair<Instant, Order>, Fact> m_waiting;
    Sequencer m_sequencer{0s};
    bool m_hasBegun = false;
    bool m_hasEnded = false;
    Instant m_nextTick{1s};
    QString m_version;
    QString m_partial;
    std::optional<Error> m_error = Error{"The import was cancelled, and nothing was written."};
};

Import::Import(const ImportRequest& request, const ImportHandlers& handlers)
    : m_request(request)
    , m_handlers(handlers)
    , m_credentials(request.cluster.value_or(kube::ClusterAccess()), m_clock)
    , m_leaseStore(request.address, m_clock, &m_credentials, importAnswerTime)
{
    for (const auto& component : catalog::components()) {
        if (request.leftOut.contains(component.source))
            continue;
        const auto* first = m_parts.empty() ? nullptr : &m_parts.front().reader;
        auto& part = m_parts.emplace_back(component, request, m_clock, m_credentials, first);
        part.reader.scrapes().setOrigin(request.from);
        part.windows.emplace(WindowReader::Plan{.start = request.from - lookBack,
                                                .from = request.from,
                                                .to = request.to,
                                                .length = [&part] { return part.windowLength(); },
                                                .read =
                                                    [&part](WallTime after, WallTime until, auto done) {
                                                        part.reader.read({after, until, until}, std::move(done));
                                                    },
                                                .done = [this] { advance(); }});
    }
}

Result<QStringList> Import::run()
{
    QTimer progress;
    QObject::connect(&progress, &QTimer::timeout, [this] {
        if (!m_handlers.goOn(toSeconds(inRange(doneUntil()) - Instant()) / toSeconds(m_request.to - m_request.from)))
            end(m_error);
    });
    progress.start(100ms);
    for (auto& part : m_parts)
        part.windows->readNext();
    m_loop.exec();
    if (m_error)
        return *m_error;
    return notes();
}

std::vector<WindowReader*> Import::allWindows()
{
    std::vector<WindowReader*> all;
    for (auto& part : m_parts)
        all.push_back(&*part.windows);
    if (m_leaseWindows)
        all.push_back(&*m_leaseWindows);
    return all;
}

WallTime Import::doneUntil()
{
    return std::ranges::min(allWindows(), {}, &WindowReader::doneUntil)->doneUntil();
}

/// Takes the windows that have been read, stores what all have passed, and lets those that are furthest behind read on.
void Import::advance()
{
    for (const auto& part : m_parts) {
        if (const auto& outcome = part.windows->outcome; outcome && !*outcome && !part.component.mayBeHidden)
            end(errorOf(outcome->error()));
    }
    // The first windows are taken together, so that the result does not depend on which answer came first.
    if (std::ranges::any_of(m_parts, [this](const auto& part) { return part.windows->doneUntil() < m_request.from; }))
        return;
    for (auto& part : m_parts) {
        if (auto outcome = std::exchange(part.windows->outcome, std::nullopt))
            take(part, std::move(*outcome));
    }
    if (m_leaseWindows && m_leaseWindows->outcome)
        takeLeases(*std::exchange(m_leaseWindows->outcome, std::nullopt));
    if (m_hasEnded)
        return;

    const auto until = doneUntil();
    if (const auto error = until >= m_request.from ? storeUntil(until) : std::nullopt; error || until >= m_request.to) {
        end(error ? error : errorIfEmpty());
        return;
    }
    for (auto* windows : allWindows()) {
        if (!windows->isReading() && windows->doneUntil() == until)
            windows->readNext();
    }
}

void Import::take(ComponentImport& part, WindowReader::Outcome outcome)
{
    if (!outcome) {
        giveUpWindow(part, outcome.error());
        return;
    }
    const bool hadReplicas = !part.replicas.empty();
    for (const auto& route : part.reader.scrapes().routes())
        part.replicas.insert(route.name);
    if (!part.replicas.empty())
        chooseLeadership(part, !hadReplicas);
    if (part.windows->after() < m_request.from && outcome->facts.empty())
        hold({}, Order::Scrape, part.reader.noReplicas({}));

    if (&part == &m_parts.front() && outcome->partial.isEmpty())
        hold(inRange(part.windows->after()), Order::Store, SourceAlive{Target::only(Source::Prometheus)});
    else if (&part == &m_parts.front())
        notePartial(outcome->partial, part.windows->after());
    else if (!outcome->partial.isEmpty() && !part.replicas.empty())
        m_partial = outcome->partial;

    for (auto& timed : outcome->facts) {
        if (auto lease = part.claims ? part.claims->take(timed) : std::nullopt)
            hold(timed.time, Order::Scrape, std::move(*lease));
        hold(timed.time, Order::Scrape, std::move(timed.fact));
    }
}

/// The import goes on without this stretch of a component that it can do without.
void Import::giveUpWindow(ComponentImport& part, kube::Failure failure)
{
    part.failure = failure;
    failure.upstream = true;
    failure.detail.prepend("Prometheus can't be read: ");
    const Instant since = inRange(part.windows->after());
    QStringList targets;
    for (const auto& route : part.reader.scrapes().routes())
        targets << route.name;
    for (const auto& name : targets.isEmpty() ? QStringList(part.component.wholeName) : targets) {
        const prometheus::TimedFact failed{since, failureOf({part.component.source, name}, failure, since)};
        if (auto lease = part.claims ? part.claims->take(failed) : std::nullopt)
            hold(since, Order::Scrape, std::move(*lease));
        hold(since, Order::Scrape, failed.fact);
    }
}

void Import::chooseLeadership(ComponentImport& part, bool isFirstSight)
{
    const auto& component = part.component;
    // A store may have the Leases' series, and not the components that hold them.
    const bool hasLeases =
        component.hasElection()
            ? part.reader.jobs().hasLeases
            : std::ranges::any_of(m_parts, [](const auto& other) { return other.reader.jobs().hasLeases; });
    const bool decides = !m_usesLeases && (component.hasElection() || hasLeases);
    if (decides)
        m_usesLeases = hasLeases;
    if (decides && hasLeases)
        startLeases(part);
    // A list of Leases replaces the last one of its watch, so only one source may have the usual watch's name.
    if (isFirstSight && component.hasElection() && !(*m_usesLeases && hasLeases))
        part.claims.emplace(component,
                            QString(prometheus::usualLeaseWatch) + (decides ? "" : '/' + QString(component.program)));
}

void Import::startLeases(ComponentImport& part)
{
    const auto read = [this](WallTime after, WallTime until, const prometheus::Reader::Done& done) {
        QStringList programs;
        for (const auto& component : catalog::components()) {
            const auto isClaimed = [&](const auto& each) { return &each.component == &component && each.claims; };
            if (component.hasElection() && std::ranges::none_of(m_parts, isClaimed))
                programs << component.program;
        }
        m_leaseStore.select(
            prometheus::leasesSelection(programs, m_request.address.selector(), until - after + 1ms), until,
            [this, until, done](const auto& answer) {
                answer ? done(prometheus::Reader::Batch{m_leases.take(*answer, m_request.from, until), answer->partial})
                       : done(answer.error());
            });
    };
    m_leaseWindows.emplace(WindowReader::Plan{.start = part.windows->after(),
                                              .from = m_request.from,
                                              .to = m_request.to,
                                              .splitsLookBack = true,
                                              .length = [&part] { return part.windowLength(); },
                                              .read = read,
                                              .done = [this] { advance(); }});
}

void Import::takeLeases(WindowReader::Outcome outcome)
{
    if (!outcome) {
        end(errorOf(outcome.error()));
        return;
    }
    if (!outcome->partial.isEmpty())
        notePartial(outcome->partial, m_leaseWindows->after());
    for (auto& [time, fact] : outcome->facts)
        hold(time, Order::Lease, std::move(fact));
}

void Import::notePartial(const QString& warning, WallTime since)
{
    m_partial = warning;
    hold(inRange(since), Order::Lease, prometheus::partialResults(warning, inRange(since)));
}

void Import::begin()
{
    RunStarted run{.context = m_request.cluster ? plainLine(m_request.cluster->context)
                                                : m_request.address.access().api.base.host(),
                   .server = m_request.address.shown(),
                   .podWatch = false,
                   .leaselineVersion = LEASELINE_VERSION,
                   .imported = true,
                   .metricRequests = m_request.metricRequests};
    // Backwards, so that the first component that knows has the last word.
    for (auto part = m_parts.rbegin(); part != m_parts.rend(); ++part) {
        if (const auto& jobs = part->reader.jobs(); !jobs.names.isEmpty() && !jobs.cluster.isEmpty())
            run.context = jobs.cluster;
        run.interval = part->reader.scrapes().interval().value_or(run.interval);
        run.components.insert(run.components.begin(), part->component.source);
    }
    add({}, run);
    for (const auto source : {Source::Nodes, Source::MetricsServer, Source::ApiServer})
        add({}, SourceFailed{Target::only(source), GapCause::NotExposed, "an import lacks it"});

    const auto isFirstList = [](const auto& waiting) {
        return waiting.first.first <= Instant() && std::holds_alternative<LeasesSeen>(waiting.second);
    };
    if (std::ranges::none_of(m_parts, [](const auto& part) { return part.component.hasElection(); }))
        add({}, SourceFailed{{Source::Leases, prometheus::usualLeaseWatch},
                             GapCause::NotExposed,
                             "--components leaves out all that hold one"});
    else if (m_usesLeases != false && std::ranges::none_of(m_waiting, isFirstList))
        add({}, prometheus::noLeasesSince({}));
}

std::optional<Error> Import::storeUntil(WallTime until)
{
    if (!std::exchange(m_hasBegun, true))
        begin();
    const auto buildInfo = catalog::metricOf(metric::buildInfo).seriesNames().front();
    while (!m_waiting.empty() && m_waiting.begin()->first.first <= instantOf(until)) {
        auto next = m_waiting.extract(m_waiting.begin());
        const Instant time = next.key().first;
        if (const auto* scraped = std::get_if<Scraped>(&next.mapped()); scraped != nullptr && m_version.isEmpty()) {
            const auto& layout = *scraped->scrape.layout;
            if (const auto info = std::ranges::find(layout, buildInfo, &metrics::SeriesKey::name); info != layout.end())
                add(time, VersionSeen{m_version = plainLine(QString::fromUtf8(info->label("git_version")), 60)});
        }
        add(time, std::move(next.mapped()));
    }
    // Without ticks it would look as if Leaseline had slept.
    for (; m_nextTick <= instantOf(until); m_nextTick += 2s)
        add(m_nextTick, Tick{});
    if (until >= m_request.to)
        add(instantOf(until), RunEnded{});
    return m_handlers.store(m_sequencer.releaseAll());
}

Error Import::errorOf(const kube::Failure& failure) const
{
    return {
        QString("Can't read %1: %2. %3").arg(m_request.address.shown(), failure.detail, failure.nextStep).trimmed()};
}

std::optional<Error> Import::errorIfEmpty() const
{
    if (std::ranges::any_of(m_parts, [](const auto& part) { return !part.replicas.empty(); }))
        return std::nullopt;
    for (const auto& part : m_parts) {
        if (const auto& failure = part.failure ? part.failure : part.reader.jobs().doubt)
            return errorOf(*failure);
    }
    const auto nothing = m_parts.front().reader.noReplicas({});
    return Error{nothing.detail + " in this range" + (m_parts.size() > 1 ? ", nor of another component" : "")
                 + ". Check the times, and how long the store keeps samples. " + nothing.nextStep};
}

QStringList Import::notes() const
{
    QStringList found;
    QStringList warnings;
    for (const auto& part : m_parts) {
        const auto* noun = part.component.noun;
        found << (part.replicas.empty() ? "no " + QString(noun) : counted(std::ssize(part.replicas), noun));
        if (const auto& failure = part.failure ? part.failure : part.reader.jobs().doubt)
            warnings << QString("%1 metrics of %2 are missing: %3. %4")
                            .arg(part.replicas.empty() ? "The" : "Some", part.component.program, failure->detail,
                                 failure->nextStep);
    }
    if (!m_partial.isEmpty())
        warnings << "The store gave partial results, which show as gaps: " + m_partial;
    auto overview = "Found " + listSome(found, found.size()) + '.';
    if (m_usesLeases)
        overview += *m_usesLeases
                        ? " Leadership is from kube-state-metrics' Lease series."
                        : " The store has no Lease series, so leadership is from what the replicas say of themselves.";
    return QStringList(overview) + warnings;
}

void Import::end(std::optional<Error> error)
{
    if (!std::exchange(m_hasEnded, true))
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
