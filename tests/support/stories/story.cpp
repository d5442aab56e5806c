#include "tests/support/stories/story.h"

#include "model/catalog/recordedseries.h"
#include "model/metrics/exposition.h"
#include "model/recording/markstore.h"
#include "model/recording/writer.h"
#include "tests/support/json.h"

#include <cmath>

namespace leaseline::test {

namespace {

QString secondsOf(Span span)
{
    return QString::number(toSeconds(span.from.time_since_epoch())) + '-'
           + (span.isOpen() ? "open" : QString::number(toSeconds(span.to.time_since_epoch())));
}

} // namespace

metrics::Scrape parseScrape(const QByteArray& body, Source source)
{
    return *catalog::RecordedSeries::of(source).parser().parse(body.toStdString());
}

Story::Story(bool podWatch)
    : Story(RunStarted{.context = "story", .server = "https://127.0.0.1:6443", .podWatch = podWatch})
{
}

Story::Story(const RunStarted& run)
{
    add(run);
}

Story& Story::at(double seconds)
{
    while (std::floor(now()) + 1 <= seconds) {
        m_time = instant(std::floor(now()) + 1);
        add(Tick{});
    }
    return sleepUntil(seconds);
}

Story& Story::sleepUntil(double seconds)
{
    Q_ASSERT(instant(seconds) >= m_time);
    m_time = instant(seconds);
    return *this;
}

Story& Story::stepClock(double seconds)
{
    m_clockStep += seconds;
    return *this;
}

Story& Story::add(Fact fact)
{
    m_observations.push_back({std::ssize(m_observations) + 1, m_time, wall(now() + m_clockStep), std::move(fact)});
    m_analyzer.add(m_observations.back());
    return *this;
}

Story& Story::mark(double seconds, const QString& text, std::optional<Instant> phaseEnd)
{
    Marks marks(timeline().marks.begin(), timeline().marks.end());
    marks.push_back({std::ssize(marks) + 1, instant(seconds), text, phaseEnd});
    m_analyzer.setMarks(marks);
    return *this;
}

Story& Story::alive(Source source)
{
    return add(SourceAlive{source == Source::Leases ? Target{source, "kube-system"} : Target::only(source)});
}

Story& Story::fail(const Target& target, GapCause cause, std::optional<double> since)
{
    return add(SourceFailed{target, cause, "the detail", "The next step.", instant(since.value_or(now()))});
}

LeaseRecord Story::leaseOf(const QString& host, double writersClockAhead)
{
    const auto written = wall(now() + writersClockAhead);
    if (std::exchange(m_holder, host) != host) {
        m_acquired = written;
        m_transitions += host.isEmpty() ? 0 : 1;
    }
    const QString process = host.contains('/') ? host.section('/', 1) : "0";
    const QString holder = host.section('/', 0, 0) + "_5f0c1d2e-0000-4000-8000-00000000000" + process;
    return {"kube-system/kube-scheduler",
            host.isEmpty() ? QString() : holder,
            host.isEmpty() ? 1 : 15,
            m_acquired,
            written,
            m_transitions};
}

Story& Story::listLease(const LeaseRecord& record)
{
    return add(LeasesSeen{.watch = "kube-system", .complete = true, .leases = {record}});
}

Story& Story::lease(const QString& host, double writersClockAhead)
{
    return add(LeasesSeen{.watch = "kube-system", .leases = {leaseOf(host, writersClockAhead)}});
}

Story& Story::replayLease(const LeaseRecord& record)
{
    return add(LeasesSeen{.watch = "kube-system", .replayed = true, .leases = {record}});
}

Story& Story::routes(const QStringList& hosts, bool named)
{
    RoutesFound found;
    for (const auto& host : hosts)
        found.routes.push_back({host, RouteKind::PortForward, "kube-system/" + host + ":10259", named});
    return add(found);
}

Story& Story::scrape(const Scheduler& scheduler, const QString& route)
{
    QString body;
    const auto line = [&](const QString& series, double value) {
        body += series + ' ' + QString::number(value, 'f', 2) + '\n';
    };
    line("process_start_time_seconds", double(epoch) + scheduler.startedAt + scheduler.clockAhead);
    line("process_cpu_seconds_total", scheduler.cpuSeconds.value_or(0.1 * (now() - scheduler.startedAt)));
    if (scheduler.leads)
        line(R"(leader_election_master_status{name="kube-scheduler"})", *scheduler.leads ? 1 : 0);
    line(R"(scheduler_pending_pods{queue="active"})", scheduler.active);
    line(R"(scheduler_pending_pods{queue="unschedulable"})", scheduler.unschedulable);
    if (scheduler.held > 0)
        line(QString(R"(scheduler_pending_pods{queue="%1"})").arg(scheduler.heldIn), scheduler.held);
    line("process_resident_memory_bytes", scheduler.mebibytes * 0x1p20);
    if (scheduler.cacheNodes) {
        line(R"(scheduler_cache_size{type="nodes"})", *scheduler.cacheNodes);
        line(R"(scheduler_cache_size{type="pods"})", scheduler.cachePods + scheduler.assumed);
        line(R"(scheduler_cache_size{type="assumed_pods"})", scheduler.assumed);
    }
    const auto& [quick, slow, slowest] = scheduler.attempts;
    for (const auto& [result, count] : {std::pair("scheduled", quick + slow + slowest),
                                        {"unschedulable", scheduler.refusals},
                                        {"error", scheduler.errors}}) {
        if (count > 0)
            line(QString(R"(scheduler_schedule_attempts_total{profile="%1",result="%2"})")
                     .arg(scheduler.profile, result),
                 count);
    }
    const auto histogram = [&](const QString& name, const QString& labels, double scale) {
        int count = 0;
        for (size_t bucket = 0; bucket < 3; ++bucket) {
            const auto bound = bucket == 2 ? "+Inf" : QString::number(scale * 0.01 * double(bucket + 1));
            count += scheduler.attempts.at(bucket);
            line(QString(R"(scheduler_%1_duration_seconds_bucket{%2le="%3"})").arg(name, labels, bound), count);
        }
    };
    if (quick + slow + slowest > 0 && scheduler.timesAttempts)
        histogram("scheduling_attempt", R"(result="scheduled",)", 1);
    if (quick + slow + slowest > 0 && scheduler.timesPhases) {
        histogram("scheduling_algorithm", {}, 0.1);
        histogram("framework_extension_point", R"(extension_point="Bind",)", 0.1);
        histogram("pod_scheduling_sli", {}, 10);
    }
    return add(Scraped{{Source::Scheduler, route.isEmpty() ? scheduler.host : route},
                       m_time - fromSeconds(scheduler.answersAfter),
                       wall(std::floor(now() + scheduler.clockAhead)),
                       parseScrape(body.toUtf8())});
}

Story& Story::pods(int bound, Backlog backlog, double length, double binding)
{
    PodsCounted counted{instant(now() - length), backlog.total()};
    const int created = std::max(0, bound + backlog.total() - std::exchange(m_pending, backlog.total()));
    PodCounts counts{"default-scheduler", backlog, backlog.waiting, created};
    counts.waitingWithClaims = 0;
    if (bound > 0)
        counts.binds.push_back({instant(now() - binding), m_time, bound});
    for (int pod = 0; pod < bound; ++pod)
        counts.waits.add(5ms + pod * 100us);
    counted.schedulers.push_back(counts);
    return add(counted);
}

QJsonObject Story::summary(std::optional<Span> range) const
{
    return summaryOf(timeline(), range);
}

QStringList Story::gaps() const
{
    QStringList lines;
    for (const auto& gap : timeline().gapsIn(timeline().whole()))
        lines << QStringList{nameOf(gap.target.source), gap.target.name, nameOf(gap.cause), secondsOf(gap.span)}.join(
            ' ');
    return lines;
}

QStringList Story::findings() const
{
    QStringList lines;
    for (const auto& finding : timeline().findings)
        lines << QStringList{finding.id, finding.target, secondsOf(finding.span)}.join(' ');
    return lines;
}

void Story::writeTo(const QString& path) const
{
    const auto writer = recording::Writer::create(path);
    for (const auto& observation : m_observations)
        (*writer)->append(observation);
    if (const auto error = (*writer)->flush())
        qFatal("%s", qPrintable(error->message));
    for (const auto& mark : timeline().marks) {
        if (const auto error = recording::MarkStore(path).put(mark))
            qFatal("%s", qPrintable(error->message));
    }
}

void tellFailover(Story& story)
{
    Scheduler first{"cp-1", -1000, true, {100, 0, 0}};
    Scheduler second{.host = "cp-2", .cacheNodes = 1};
    const Scheduler third{"cp-3"};
    const NodeInfo node{.name = "cp-1", .ready = true, .controlPlane = true, .cpuCores = 2, .memoryBytes = 4e9};
    story.add(VersionSeen{"v1.34.3"}).listLease(story.leaseOf("cp-1")).routes({"cp-1", "cp-2", "cp-3"});
    story.add(NodesSeen{true, {node}}).alive(Source::Pods).scrape(first).scrape(second).scrape(third);
    int waiting = 0;
    for (int time = 1; time <= 120; ++time) {
        story.at(time).add(ApiProbed{Story::instant(time - 0.004)});
        auto& leader = time < 57 ? first : second;
        const bool led = time <= 40 || time >= 57;
        const int bound = led ? std::min(50, waiting + 30) : 0;
        waiting += 30 - bound;
        if (led) {
            leader.leads = true;
            leader.attempts[time % 7 == 0 ? 1 : 0] += bound;
            leader.active = waiting;
            leader.cachePods += bound;
            leader.unschedulable = 7;
            story.lease(leader.host).scrape(leader);
        } else {
            story.alive(Source::Leases);
        }
        if (time > 40)
            story.fail({Source::Scheduler, "cp-1"}, GapCause::Unreachable);
        second.cachePods = std::max(second.cachePods, first.cachePods);
        if (time % 5 == 0 && time < 57)
            story.scrape(second);
        if (time % 5 == 0)
            story.scrape(third);
        story.pods(bound, {waiting, 7}, 1, time == 57 ? 0 : 1);
        if (time >= 15 && time < 30)
            story.fail(Target::only(Source::MetricsServer), GapCause::HttpError);
        else
            story.add(UsageSampled{.started = Story::instant(time),
                                   .controlPlane = {{"cp-1", 0.5, 1e9}},
                                   .reporting = 1,
                                   .missing = QStringList()});
    }
    story.add(RunEnded{});
}

} // namespace leaseline::test
