#include "model/report/status/sources.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;

/// The components beside the scheduler: what is out of reach, restarts, readiness, and the API servers' calls.
class ReplicasTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Story> m_story;

    void routes(Source source, const QStringList& hosts, bool withFrontDoor = false)
    {
        RoutesFound found{{}, source};
        for (const auto& host : hosts)
            found.routes.push_back({host, RouteKind::PortForward, "kube-system/pod-" + host + ":1", true});
        if (withFrontDoor)
            found.routes.push_back({"metrics", RouteKind::FrontDoor, "/metrics"});
        m_story->add(found);
    }

    void scrape(const Target& target, double startedAt, const QString& more)
    {
        const auto body =
            QString("process_start_time_seconds %1\n").arg(double(Story::epoch) + startedAt, 0, 'f', 2) + more;
        m_story->add(Scraped{target, Story::instant(m_story->now()), Story::wall(m_story->now()),
                             parseScrape(body.toUtf8(), target.source)});
    }

    void scrapeEtcd(const QString& host, double startedAt = -1000)
    {
        scrape({Source::Etcd, host}, startedAt, "etcd_server_proposals_pending 0\n");
    }

    void scrapeApi(const QString& route, double startedAt, int binds, const QString& more = {})
    {
        const QString call = R"(verb="POST",resource="pods",subresource="binding",scope="resource")";
        scrape({Source::ApiServer, route}, startedAt,
               QString("apiserver_request_total{%1,code=\"201\"} %2\n"
                       "apiserver_request_sli_duration_seconds_bucket{%1,le=\"0.05\"} %2\n"
                       "apiserver_request_sli_duration_seconds_bucket{%1,le=\"+Inf\"} %2\n")
                       .arg(call)
                       .arg(binds)
                   + more);
    }

    void describe(int restartCount, double startedAt, std::optional<ContainerExit> previous = {},
                  std::optional<ContainerExit> exit = {})
    {
        m_story->add(
            ReplicaDescribed{{Source::Etcd, "cp-1"},
                             {"3.5", {}, restartCount, Story::wall(startedAt), std::move(exit), std::move(previous)}});
    }

    void probe(const QString& host, Readiness readiness, const QStringList& checks = {})
    {
        m_story->add(ReplicaProbed{{Source::ApiServer, host}, Story::instant(m_story->now()), readiness, checks});
    }

    void listApiServers(int count)
    {
        for (int each = 0; each < count; ++each)
            m_story->add(LeasesSeen{.watch = "kube-system",
                                    .leases = {{.name = QString::number(each), .holder = "a", .isIdentity = true}}});
    }

    QJsonObject binds() const { return matching(m_story->summary()["apiCalls"]).value(0); }

    QStringList restarts() const
    {
        QStringList all;
        for (const auto& restart : matching(m_story->summary()["components"].toArray().first()["restarts"]))
            all << QString::number(toSeconds(timeOf(restart["at"]) - Story::wall(0)), 'f', 0) + ' '
                       + restart["reason"].toString("?");
        return all;
    }

private slots:
    void init()
    {
        m_story = std::make_unique<Story>();
        m_story->add(
            RunStarted{.components = {Source::Scheduler, Source::ControllerManager, Source::ApiServer, Source::Etcd},
                       .apiInterval = 10s});
    }

    void whatWasNeverInReachIsNoGap()
    {
        routes(Source::Etcd, {"cp-1", "cp-2"});
        for (const char* host : {"cp-1", "cp-2"})
            m_story->at(1).fail({Source::Etcd, host}, GapCause::Unreachable);
        m_story->fail(Target::whole(Source::ControllerManager), GapCause::NotExposed);
        m_story->fail(Target::apiMetrics(), GapCause::Denied).at(30);
        QCOMPARE(m_story->gaps(), QStringList());
        QStringList told;
        for (const auto& source : report::sourcesOf(m_story->timeline())) {
            if (source.state == report::SourceStatus::State::Absent)
                told << nameOf(source.target.source) + ' ' + source.stateName;
        }
        QCOMPARE(told, (QStringList{"controller-manager not-exposed", "api-server denied", "etcd unreachable"}));
    }

    void whatHasAnsweredOrHasAPeerThatAnswersHasGaps()
    {
        routes(Source::Etcd, {"cp-1", "cp-2", "cp-3"});
        scrapeEtcd("cp-1");
        m_story->at(2)
            .fail({Source::Etcd, "cp-2"}, GapCause::Unreachable)
            .fail({Source::Etcd, "cp-3"}, GapCause::Denied);
        m_story->at(5).fail({Source::Etcd, "cp-1"}, GapCause::Denied);
        QCOMPARE(m_story->gaps(), (QStringList{"etcd cp-2 unreachable 2-open", "etcd cp-1 denied 5-open"}));
    }

    void apiMetricsThatWereAskedForAreAGapIfTheyLack()
    {
        m_story->add(RunStarted{.components = {Source::ApiServer}, .needsApiMetrics = true});
        m_story->at(1).fail(Target::apiMetrics(), GapCause::Denied);
        QCOMPARE(m_story->gaps(), QStringList("api-server metrics denied 1-open"));
    }

    void aRestartThatTwoWitnessesShowIsOne_data()
    {
        QTest::addColumn<bool>("podIsFirst");
        QTest::newRow("the pod first") << true;
        QTest::newRow("the scrape first") << false;
    }

    void aRestartThatTwoWitnessesShowIsOne()
    {
        QFETCH(const bool, podIsFirst);
        routes(Source::Etcd, {"cp-1"});
        // The restart before the run is none of ours.
        describe(4, -1000, ContainerExit{{}, "Error", 1});
        scrapeEtcd("cp-1");
        for (const bool isPod : {podIsFirst, !podIsFirst}) {
            m_story->at(m_story->now() + 22);
            isPod ? describe(5, 21, ContainerExit{Story::wall(19), "OOMKilled", 137}) : scrapeEtcd("cp-1", 20.5);
        }
        QCOMPARE(restarts(), QStringList("20 OOMKilled"));
    }

    void restartsThatTheStatusSkippedAreCountedWithoutAReason()
    {
        describe(0, -1000);
        m_story->at(50);
        describe(3, 45, ContainerExit{{}, "Error", 1});
        QCOMPARE(restarts(), (QStringList{"45 Error", "45 ?", "45 ?"}));
    }

    void aContainerThatWaitsToStartIsStoppedAndNotRestarted()
    {
        describe(0, -1000);
        m_story->at(10);
        describe(0, -1000, {}, ContainerExit{Story::wall(9), "Error", 2});
        m_story->at(20);
        QCOMPARE(restarts(), QStringList());
        QVERIFY(holds("components[0].stopped.exitCode == 2", m_story->timeline()));

        // A changed manifest gives a new pod, which has no history.
        describe(0, 18);
        QCOMPARE(restarts(), QStringList("18 Error"));
        QVERIFY(m_story->summary()["components"].toArray().first()["stopped"].isNull());
    }

    void noRestartIsProvedOnlyOfWhatWasInSight()
    {
        routes(Source::Etcd, {"cp-1"});
        scrapeEtcd("cp-1");
        m_story->at(10);
        const auto& timeline = m_story->timeline();
        QVERIFY(holds("count(components[component=etcd].restarts) == 0", timeline));
        QVERIFY(!holds("count(components.restarts) == 0", timeline));
        m_story->fail({Source::Etcd, "cp-1"}, GapCause::Unreachable).at(20);
        QVERIFY(!holds("count(components[component=etcd].restarts) == 0", timeline));
    }

    void aReplicaThatIsNotReadyIsAFindingUnlessItIsStartingOrEnding_data()
    {
        QTest::addColumn<QStringList>("findings");
        QTest::newRow("etcd") << QStringList("api-not-ready cp-2 5-open");
        QTest::newRow("etcd,poststarthook/rbac/bootstrap-roles") << QStringList();
        QTest::newRow("shutdown") << QStringList();
    }

    void aReplicaThatIsNotReadyIsAFindingUnlessItIsStartingOrEnding()
    {
        for (int second = 1; second < 60; ++second) {
            m_story->at(second);
            probe("cp-1", Readiness::Ready);
            second < 5 ? probe("cp-2", Readiness::Ready)
                       : probe("cp-2", Readiness::NotReady, QString(QTest::currentDataTag()).split(','));
        }
        QTEST(m_story->findings(), "findings");
    }

    void portsThatNeverAnswerSayNothingOfReadiness()
    {
        probe("cp-1", Readiness::Silent);
        QVERIFY(m_story->at(10).summary()["components"].toArray().first()["notReady"].isNull());
    }

    void onlyFairnessMakesA429Throttling()
    {
        routes(Source::ApiServer, {"cp-1"});
        const QString more = "apiserver_flowcontrol_current_limit_seats{priority_level=\"low\"} 9\n"
                             "apiserver_request_total{subresource=\"eviction\",code=\"429\"} %1\n"
                             "apiserver_flowcontrol_rejected_requests_total{priority_level=\"low\"} %2\n";
        for (const int second : {1, 11, 21, 31}) {
            m_story->at(second);
            scrapeApi("cp-1", -1000, 0, more.arg(second).arg(second > 25 ? 4 : 0));
        }
        QCOMPARE(m_story->at(33).findings(), QStringList("api-throttling api-server 21-open"));
    }

    void callsAreALowerBoundOnceAReplicaIsLostOrUnseen()
    {
        routes(Source::ApiServer, {"cp-1"});
        scrapeApi("cp-1", -1000, 500);
        m_story->at(10);
        scrapeApi("cp-1", -1000, 510);
        QVERIFY(holds("max(apiCalls.count) == 10", m_story->timeline()));

        m_story->at(12).fail({Source::ApiServer, "cp-1"}, GapCause::Unreachable).at(60);
        scrapeApi("cp-1", 55, 7);
        QCOMPARE(binds()["count"], 17);
        QCOMPARE(toText(binds()["lowerBounds"]), toText(QJsonArray{"count"}));
        QCOMPARE(toText(binds()["unproved"]), "[]");

        routes(Source::ApiServer, {"cp-1", "cp-2"});
        VERIFY_CONTAINS(verdictOn("max(apiCalls.p99) < 1s", m_story->timeline()),
                        "the calls to 1 API server were not seen");
    }

    void aProcessThatMovesFromTheFrontDoorToItsOwnRouteIsCountedOnce()
    {
        routes(Source::ApiServer, {"cp-1"}, true);
        m_story->at(10);
        scrapeApi("metrics", 8, 20);
        m_story->at(20);
        scrapeApi("cp-1", 8, 20);
        routes(Source::ApiServer, {"cp-1"});
        m_story->at(30);
        scrapeApi("cp-1", 8, 25);
        QCOMPARE(binds()["count"], 25);
    }

    /// The replicas start within a second of each other, and the balancer picks at random.
    void behindABalancerNoCountIsEverMadeUp()
    {
        for (quint32 seed = 1; seed <= 40; ++seed) {
            init();
            QRandomGenerator random(seed);
            routes(Source::ApiServer, {}, true);
            struct Server {
                double startedAt = 0;
                int served = 0;
                std::optional<int> lastRead;
            };
            std::array<Server, 3> servers{{{-100.1, 900}, {-100.4, 905}, {-100.9, 910}}};
            int readable = 0;
            for (int second = 5; second < 300; second += 5) {
                m_story->at(second);
                listApiServers(3);
                for (auto& each : servers)
                    each.served += random.bounded(9);
                if (seed % 2 == 0 && second == 150)
                    servers.at(random.bounded(3U)) = {147.3, 0, 0};
                auto& server = servers.at(random.bounded(3U));
                readable += server.served - server.lastRead.value_or(server.served);
                server.lastRead = server.served;
                scrapeApi("metrics", server.startedAt, server.served);
            }
            QCOMPARE(binds()["count"], readable);
            QCOMPARE(toText(m_story->summary()["apiServers"]), toText(QJsonObject{{"seen", 3}, {"known", 3}}));
        }
    }
};

LEASELINE_SUITE(ReplicasTest)
#include "tst_replicas.moc"
