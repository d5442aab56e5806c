#include "model/feed/filefeed.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/witness.h"

#include <csignal>
#include <numeric>

using namespace leaseline;
using namespace leaseline::test;

namespace {

constexpr int replicasOfDeployment = 60;

/// What the components themselves have counted, over all their replicas.
struct Counters {
    double podCreations = 0;
    double binds = 0;
    double controllerPosts = 0;
    double etcdCpuSeconds = 0;
    WallTime etcdRead;
};

/// A gauge, a counter, a histogram and a misspelt name.
QStringList requests()
{
    return {"--metric=etcd:process_max_fds", "--metric=etcd:etcd_mvcc_put_total",
            "--metric=scheduler:scheduler_scheduling_algorithm_duration_seconds", "--metric=etcd:etcd_mvcc_put_totl"};
}

bool bothSchedulersHaveOfferedTheHistogram(const QString& path)
{
    const auto recording = feed::loadRecording(path);
    return recording && std::ranges::any_of((*recording)->timeline().requestedMetrics, [](const RequestedMetric& each) {
               return each.request.source == Source::Scheduler
                      && std::ranges::count_if(each.offers, [](const auto& offer) {
                             return offer.second.family.has_value();
                         }) == 2;
           });
}

} // namespace

/// A real Prometheus and a real VictoriaMetrics scrape a whole control plane, as kube-prometheus-stack does, while a
/// Deployment scales up. Live and imported, what comes through them must agree with the components' own counters.
class PrometheusPlaneTest : public QObject {
    Q_OBJECT

    const QStringList m_hosts{"cp-1", "cp-2"};
    Lab m_lab{{"--etcd-members", "2", "--api-servers", "2", "--controller-managers", "2", "--schedulers", "2"}};
    QString m_url;
    Counters m_before;
    Counters m_after;

    Counters counters() const
    {
        Counters all;
        for (const auto& host : m_hosts) {
            const auto of = [&](const char* prefix) { return m_lab.run({"metrics", prefix + host}); };
            all.podCreations += counterIn(of("api-server-"), "apiserver_request_total",
                                          {"resource=\"pods\"", "subresource=\"\"", "verb=\"POST\""});
            all.binds += counterIn(of(""), "scheduler_schedule_attempts_total", {"result=\"scheduled\""});
            all.controllerPosts +=
                counterIn(of("controller-manager-"), "rest_client_requests_total", {"method=\"POST\""});
        }
        all.etcdRead = wallNow();
        for (const auto& host : m_hosts)
            all.etcdCpuSeconds += counterIn(m_lab.run({"metrics", "etcd-" + host}), "process_cpu_seconds_total");
        return all;
    }

private slots:
    void initTestCase()
    {
        const auto victoria = m_lab.addStore("victoria-metrics");
        m_url = m_lab.addPrometheus({"--lease-series"});
        REQUIRE_LAB(m_lab);
        const auto record = [&](const QString& name, const QString& store, const QString& delay) {
            return QStringList{"record",       "--kubeconfig", m_lab.kubeconfig(),   "--output", m_lab.scratch(name),
                               "--prometheus", store,          "--prometheus-delay", delay,      "--api-interval=5s"}
                   + requests();
        };
        Leaseline byPrometheus(record("prometheus-live", m_url, "1s"));
        // It shows a new series up to 10 s late. With a shorter delay, all of the leader's first work may be in a gap.
        Leaseline byVictoria(record("victoria-live", victoria, "12s"));
        for (auto* recorder : {&byPrometheus, &byVictoria})
            QVERIFY2(recorder->waitForError("Recording"), qPrintable(recorder->errors()));

        // What a histogram counted before its first scrape is in no interval.
        QVERIFY(eventually([&] { return bothSchedulersHaveOfferedTheHistogram(m_lab.scratch("victoria-live")); }));

        const auto from = wallNow();
        m_before = counters();
        m_lab.run({"deployment", QString::number(replicasOfDeployment)});
        m_lab.run({"wait-bound", QString::number(replicasOfDeployment)});
        // VictoriaMetrics shows a new series up to 10 s late, and the API servers are scraped every 5 s.
        const auto to = wallNow() + 11s;
        QVERIFY(eventually([&] { return wallNow() > to; }));
        m_after = counters();
        QVERIFY(
            eventually([&] { return timeOf(summaryOf(m_lab.scratch("victoria-live")).value("range")["to"]) > to; }));
        for (auto* recorder : {&byPrometheus, &byVictoria}) {
            recorder->signal(SIGINT);
            QCOMPARE(recorder->wait(), 0);
        }

        for (const auto& [name, store] :
             {std::pair("prometheus-import", m_url), std::pair("victoria-import", victoria)}) {
            Leaseline import(QStringList{"import", "--prometheus", store, "--from", formatRfc3339(from), "--to",
                                         formatRfc3339(to), "--output", m_lab.scratch(name)}
                             + requests());
            QCOMPARE(import.wait(), 0);
            VERIFY_CONTAINS(import.errors(),
                            "Found 2 schedulers, 2 controller-managers, 2 API servers and 2 etcd members.");
            VERIFY_CONTAINS(import.errors(), "--metric etcd:etcd_mvcc_put_totl: ");
            VERIFY_CONTAINS(import.errors(), "etcd_mvcc_put_total");
        }
    }

    void agreesWithTheComponentsOwnCounters_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"prometheus-live", "prometheus-import", "victoria-live", "victoria-import"})
            QTest::newRow(name) << name;
    }

    void agreesWithTheComponentsOwnCounters()
    {
        QFETCH(QString, name);
        const QJsonValue summary = summaryOf(m_lab.scratch(name));
        const auto recording = feed::loadRecording(m_lab.scratch(name));
        const auto& timeline = (*recording)->timeline();
        for (const auto& component : catalog::components()) {
            QStringList hosts;
            for (const auto& route : timeline.component(component.source).routes)
                hosts << (route.kind == RouteKind::Prometheus ? route.name : "not from the store");
            QCOMPARE(hosts, m_hosts);
        }

        QCOMPARE(m_after.podCreations - m_before.podCreations, replicasOfDeployment);
        const auto creations =
            matching(summary["apiCalls"], {{"verb", "POST"}, {"resource", "pods"}, {"subresource", ""}});
        QCOMPARE(numberIn(creations.value(0).value("count")), replicasOfDeployment);
        QCOMPARE(numberIn(summary["scheduling"]["attemptLatency"]["count"]), m_after.binds - m_before.binds);

        QCOMPARE(timeline.component(Source::ControllerManager).leaderRoute,
                 m_lab.run({"wait-leader", "--of", "controller-manager"}));
        // The store scrapes it each second, so each rate is that of one second.
        double posts = 0;
        for (const auto& point : timeline.series({"controller_requests"}, "POST").points())
            posts += point.value;
        const double ownPosts = m_after.controllerPosts - m_before.controllerPosts;
        double etcdCpu = 0;
        const Span counted{timeline.clock.find(m_before.etcdRead), timeline.clock.find(m_after.etcdRead)};
        for (const auto& member :
             matching(summaryOf(timeline, Span{counted.from, std::min(counted.to, timeline.end)})["components"],
                      {{"component", "etcd"}}))
            etcdCpu += numberIn(member["cpuCores"]["mean"]) * toSeconds(counted.length());
        const double ownCpu = m_after.etcdCpuSeconds - m_before.etcdCpuSeconds;
        qInfo("the controllers' POSTs: %.1f, own %.0f; etcd's CPU: %.2f s, own %.2f s", posts, ownPosts, etcdCpu,
              ownCpu);
        VERIFY_NEAR(posts, ownPosts, 0.15 * ownPosts);
        VERIFY_NEAR(etcdCpu, ownCpu, 0.25 * ownCpu);
    }

    void aRequestedMetricIsChartedByItsType_data() { agreesWithTheComponentsOwnCounters_data(); }

    void aRequestedMetricIsChartedByItsType()
    {
        QFETCH(QString, name);
        const CsvColumns csv(m_lab.scratch(name));
        QCOMPARE(csv.highest("etcd:process_max_fds.cp-2"),
                 counterIn(m_lab.run({"metrics", "etcd-cp-2"}), "process_max_fds"));
        // Each pod is written at least twice, and each rate is that of one second or two.
        const auto puts = csv.values("etcd:etcd_mvcc_put_total.cp-1");
        const double sum = std::accumulate(puts.begin(), puts.end(), 0.0);
        QVERIFY2(sum >= replicasOfDeployment
                     && sum <= counterIn(m_lab.run({"metrics", "etcd-cp-1"}), "etcd_mvcc_put_total"),
                 qPrintable(QString::number(sum)));
        const double p99 = csv.highest("scheduler:scheduler_scheduling_algorithm_duration_seconds.cp-1 p99");
        QVERIFY2(p99 > 0 && p99 < 1, qPrintable(QString::number(p99)));
    }

    void checkSaysWhichRouteEachComponentHas()
    {
        // The selector hides the store's etcd, as if it had none.
        Leaseline check({"check", "--json", "--kubeconfig", m_lab.kubeconfig(), "--prometheus", m_url,
                         "--prometheus-selector", "job!=kube-etcd"});
        QCOMPARE(check.wait(), 0);
        for (const auto& component : catalog::components()) {
            const auto route = component.source == Source::Etcd ? "port-forward" : "prometheus";
            QVERIFY2(
                matching(check.json().value("sources"), {{"source", component.id}, {"route", route}, {"state", "ok"}})
                        .size()
                    == m_hosts.size(),
                qPrintable(check.output()));
        }
    }
};

LEASELINE_SUITE(PrometheusPlaneTest)
#include "tst_prometheusplane.moc"
