#include "tests/support/stories/etcdstory.h"

#include <cmath>

namespace leaseline::test {

Scraped scrapeOf(EtcdProcess& process, double seconds)
{
    QByteArray body = process.more;
    const auto line = [&](const QString& series, double value) {
        body += (series + ' ' + QString::number(value, 'f', 2) + '\n').toUtf8();
    };
    line("process_start_time_seconds", double(Story::epoch) + process.startedAt);
    line(QString(R"(etcd_server_id{server_id="a%1"})").arg(process.host.back()), 1);
    line("etcd_server_is_leader", process.leads ? 1 : 0);
    line("etcd_server_has_leader", process.hasLeader ? 1 : 0);
    line("etcd_server_leader_changes_seen_total", process.leadersSeen);
    line("etcd_mvcc_db_total_size_in_bytes", process.bytes);
    line("etcd_mvcc_db_total_size_in_use_in_bytes", process.bytesInUse);
    line("etcd_server_quota_backend_bytes", process.quota);
    const int quick = process.quickSoFar += process.quickSyncs;
    const int all = quick + (process.slowSoFar += process.slowSyncs);
    for (const char* kind : {"wal_fsync", "backend_commit"}) {
        for (const auto& [bound, count] : {std::pair("0.004", quick), {"0.512", quick}, {"1.024", all}, {"+Inf", all}})
            line(QString(R"(etcd_disk_%1_duration_seconds_bucket{le="%2"})").arg(kind, bound), count);
    }
    return {{Source::Etcd, process.host},
            Story::instant(std::max(0.0, seconds - 0.01)),
            Story::wall(std::floor(seconds)),
            parseScrape(body, Source::Etcd)};
}

EtcdStory::EtcdStory(int members, int period)
    : m_period(period)
{
    auto run = timeline().run;
    run.components = {Source::Scheduler, Source::Etcd, Source::ApiServer};
    RoutesFound found{.source = Source::Etcd};
    for (int number = 1; number <= members; ++number) {
        const auto host = QString("cp-%1").arg(number);
        m_members.push_back({.host = host, .leads = number == 1});
        found.routes.push_back({.name = host,
                                .kind = period == 2 ? RouteKind::PortForward : RouteKind::Prometheus,
                                .address = "kube-system/etcd-" + host + ":2381",
                                .isHost = true,
                                .interval = std::chrono::seconds(period == 2 ? 0 : period)});
    }
    add(run).add(found);
}

void EtcdStory::scrapeMember(EtcdProcess& process)
{
    if (process.silence)
        fail({Source::Etcd, process.host}, *process.silence);
    else
        add(scrapeOf(process, now()));
}

EtcdStory& EtcdStory::scrapeUntil(double seconds)
{
    for (; m_nextRound < seconds; m_nextRound += m_period) {
        for (size_t index = 0; index < m_members.size(); ++index) {
            at(m_nextRound + 0.1 * double(index + 1));
            scrapeMember(m_members[index]);
        }
    }
    at(std::max(now(), seconds));
    return *this;
}

EtcdStory& EtcdStory::elect(int winner)
{
    for (auto& each : m_members) {
        if (each.silence == GapCause::Unreachable || each.silence == GapCause::Timeout)
            continue;
        each.leads = &each == &member(winner);
        each.hasLeader = true;
        ++each.leadersSeen;
    }
    return *this;
}

EtcdStory& EtcdStory::restart(int number)
{
    member(number) = {.host = member(number).host, .startedAt = now()};
    return *this;
}

QStringList EtcdStory::changes() const
{
    const auto name = [](const QString& host) { return host.isEmpty() ? "?" : host; };
    const auto seconds = [](Instant time) { return QString::number(toSeconds(time.time_since_epoch()), 'f', 1); };
    QStringList lines;
    for (const auto& change : timeline().etcd.leadership.changes)
        lines << name(change.from) + '>' + name(change.to) + ' ' + seconds(change.span.from) + '-'
                     + seconds(change.span.to);
    return lines;
}

} // namespace leaseline::test
