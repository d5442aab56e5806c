#include "model/catalog/scrapeindex.h"
#include "model/report/status/events.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Where each finding begins and ends, and what must not be one. e2e/tst_diagnosis.cpp produces them for real.
class FindingsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Story> m_story;
    Scheduler m_leader;
    Scheduler m_standby;
    Backlog m_backlog;
    int m_binds = 0;
    bool m_renews = true;
    double m_writerAhead = 0;

    /// A healthy cluster, but for what the test has changed.
    void runUntil(int end, const std::function<void()>& eachSecond = {})
    {
        for (int second = int(m_story->now()) + 1; second <= end; ++second) {
            m_story->at(second);
            if (eachSecond)
                eachSecond();
            m_renews&& second % 2 == 0 ? m_story->lease("a", m_writerAhead) : m_story->alive(Source::Leases);
            m_leader.attempts[0] += m_binds;
            m_leader.cachePods += m_binds;
            m_standby.cachePods += m_binds;
            m_story->scrape(m_leader).pods(m_binds, m_backlog);
            if (second % 5 == 0)
                m_story->scrape(m_standby);
        }
    }

    void addNodes(const QStringList& names, bool ready = true)
    {
        NodesSeen seen;
        for (const auto& name : names)
            seen.nodes.push_back({.name = name,
                                  .ready = ready,
                                  .reason = ready ? "" : "no status",
                                  .os = name.startsWith("win") ? "windows" : "linux"});
        m_story->add(seen);
    }

    QString message() const { return report::textOf(m_story->timeline().findings.at(0), m_story->timeline()).message; }

    void scrapeApi(double startedAt, int requests, int rejected = 0)
    {
        const auto body =
            QString("process_start_time_seconds %1\nprocess_cpu_seconds_total "
                    "%2\napiserver_request_total{code=\"200\",verb=\"GET\"} %2\n"
                    "apiserver_request_total{code=\"200\",verb=\"PUT\"} %2\napiserver_request_total{code=\"429\"} %3\n")
                .arg(double(Story::epoch) + startedAt, 0, 'f')
                .arg(requests)
                .arg(rejected);
        m_story->add(Scraped{Target::apiMetrics(), Story::instant(m_story->now()), Story::wall(m_story->now()),
                             parseScrape(body.toUtf8(), Source::ApiServer)});
    }

private slots:
    void init()
    {
        m_story = std::make_unique<Story>();
        m_leader = {.host = "a", .leads = true, .cacheNodes = 3};
        m_standby = {.host = "b", .cacheNodes = 3};
        m_backlog = {};
        m_binds = 30;
        m_renews = true;
        m_writerAhead = 0;
        m_story->listLease(m_story->leaseOf("a")).routes({"a", "b"}).alive(Source::Pods);
        addNodes({"w-1", "win-1", "win-2"});
        m_story->scrape(m_leader).scrape(m_standby);
        runUntil(10);
    }

    void aHealthyRunHasNoneAlsoWhileItGrows()
    {
        runUntil(100, [this] {
            m_standby.cacheNodes = m_leader.cacheNodes = int(m_story->timeline().nodes.current.size());
            addNodes({QString("w-%1").arg(m_story->now())});
        });
        QCOMPARE(m_story->findings(), QStringList());
    }

    void aColdStandbyShowsBothSidesOfTheTrade()
    {
        m_standby = {.host = "b", .cacheNodes = 0, .mebibytes = 53};
        runUntil(30);
        m_story->at(30.2)
            .lease("")
            .at(31)
            .pods(0, {30})
            .lease("b")
            .at(32)
            .pods(0, {60})
            .at(33)
            .pods(90, {}, 1, 0.8)
            .at(34);
        QCOMPARE(m_story->findings().filter("cold"), QStringList("cold-standby b 15-32"));
        const auto text = m_story->summary().value("findings")[0]["message"].toString();
        VERIFY_CONTAINS(text, "It uses 53 MiB, which is 75 MiB less than the leader. When it took over, its first bind "
                              "came after 1.2 s.");
        QCOMPARE(m_story->summary().value("leadershipChanges")[0]["standby"], "cold");
    }

    void aStandbyThatIsStillStartingIsNotCold()
    {
        m_standby.leads.reset();
        m_standby.cacheNodes = 0;
        runUntil(60);
        QCOMPARE(m_story->findings(), QStringList());
    }

    void aCacheThatMissesNodesDrifts()
    {
        addNodes({"w-2"});
        m_leader.cacheNodes = 4;
        runUntil(40);
        QCOMPARE(m_story->findings(), QStringList("cache-drift b 15-open"));
        VERIFY_CONTAINS(message(), "b counts 3 nodes, and the API server has 4");
    }

    void aDeletedNodeMayLingerInACache()
    {
        m_story->add(NodesSeen{.removed = {"w-1"}});
        runUntil(160);
        QCOMPARE(m_story->findings(), QStringList());
    }

    void aPodCountThatStandsStillDriftsOnlyWhilePodsAreBound()
    {
        m_binds = 0;
        runUntil(60);
        QCOMPARE(m_story->findings(), QStringList());
        m_binds = 30;
        runUntil(90, [this] { m_standby.cachePods -= m_binds; });
        QCOMPARE(m_story->findings(), QStringList("cache-drift b 65-open"));
    }

    void aLeadersLastScrapeIsNoSecondClaim()
    {
        m_standby.leads = true;
        m_story->at(10.1).lease("").at(10.2).lease("b").scrape(m_standby).at(10.3).scrape(m_leader).at(15);
        QCOMPARE(m_story->findings(), QStringList());
        m_story->scrape(m_leader).at(16).fail({Source::Scheduler, "a"}, GapCause::Unreachable).at(30);
        QCOMPARE(m_story->findings(), QStringList("dual-leader a 15-15"));
    }

    void lateRenewalsInARowAreOneFinding()
    {
        for (const int renewal : {17, 24}) {
            m_renews = false;
            runUntil(renewal);
            m_story->lease("a");
        }
        m_renews = true;
        runUntil(40);
        QCOMPARE(m_story->findings(), QStringList("lease-at-risk kube-system/kube-scheduler 10-24"));
        QCOMPARE(message(), "a went 7 s without renewing a lease of 15 s. It usually renews every 2 s.");
    }

    void aReleaseAfterMissedRenewalsSaysSo()
    {
        m_story->at(20).lease("").at(21).lease("b").at(22);
        QCOMPARE(m_story->findings().first(), "lease-at-risk kube-system/kube-scheduler 10-20");
        VERIFY_CONTAINS(report::explanationOf(m_story->timeline().leadership.changes.at(0)),
                        "released after missed renewals");
    }

    void ourOwnBlindnessPutsNoLeaseAtRisk()
    {
        std::vector<LeaseRecord> missed;
        for (int second = 12; second <= 30; second += 2)
            missed.push_back(m_story->at(second).leaseOf("a"));
        m_story->fail({Source::Leases, "kube-system"}, GapCause::Timeout, 10).alive(Source::Leases);
        for (const auto& record : missed)
            m_story->replayLease(record);
        runUntil(40);
        QCOMPARE(m_story->findings(), QStringList());
    }

    void aBacklogThatNobodyWorksOnIsAStall()
    {
        m_binds = 0;
        m_backlog = {0, 7, 3};
        runUntil(30);
        m_backlog = {500};
        runUntil(50, [this] { m_backlog = {m_backlog.waiting - 5, m_backlog.unschedulable + 5}; });
        QCOMPARE(m_story->findings(), QStringList());
        runUntil(70);
        m_binds = 1;
        runUntil(75);
        QCOMPARE(m_story->findings(), QStringList("scheduling-stalled a 50-72"));
    }

    void anotherSchedulersBacklogIsNoStall()
    {
        for (int second = 11; second < 40; ++second)
            m_story->at(second).lease("a").add(PodsCounted{Story::instant(second - 1), 9, {{"other", {9}, 9}}});
        QCOMPARE(m_story->findings(), QStringList());
    }

    void aRestartIsFoundAndAStepOfTheClockIsNone()
    {
        m_standby.clockAhead = 600;
        runUntil(20);
        QCOMPARE(m_story->findings(), QStringList());
        m_standby.startedAt = 22;
        runUntil(40);
        QCOMPARE(m_story->findings(), QStringList("scheduler-restarted b 21.5-25"));
    }

    void aWritersSteadyOffsetIsSkewAndASlowWriteIsNot()
    {
        runUntil(40, [this] { m_writerAhead = -1.6 - 0.1 * (int(m_story->now()) % 8); });
        QCOMPARE(m_story->findings(), QStringList());
        m_writerAhead = -30;
        runUntil(60);
        QCOMPARE(m_story->findings(), QStringList("clock-skew a 46-open"));
        VERIFY_CONTAINS(message(), "30 s behind our clock");
    }

    void aTakeoverBeforeTheLastRenewalIsSkew()
    {
        m_story->at(11).lease("").at(12).lease("b", -30).at(13);
        QCOMPARE(m_story->findings(), QStringList("clock-skew b 12-open"));
    }

    void aSlowTakeoverIsNoSkew()
    {
        m_story->at(11).lease("").at(15).lease("b", -3).at(16);
        QVERIFY(m_story->timeline().leadership.changes.at(0).byOurClock);
        QCOMPARE(m_story->findings(), QStringList());
    }

    void aNewLeadersClaimAheadOfOurWatchIsNoSecondOne()
    {
        m_standby.leads = true;
        m_story->at(11)
            .fail({Source::Scheduler, "a"}, GapCause::Unreachable)
            .at(13)
            .scrape(m_standby)
            .at(14)
            .scrape(m_standby)
            .at(15);
        QCOMPARE(m_story->findings(), QStringList());
    }

    void steadyChurnIsNoDrift()
    {
        runUntil(100, [this] {
            m_leader.cachePods -= m_binds;
            m_standby.cachePods -= m_binds;
        });
        QCOMPARE(m_story->findings(), QStringList());
    }

    void anApiServerIsNotReadyAlsoAfterAnotherError()
    {
        for (const int status : {502, 500})
            m_story->at(m_story->now() + 1)
                .add(SourceFailed{Target::only(Source::ApiServer),
                                  GapCause::HttpError,
                                  "500 not ready: etcd",
                                  {},
                                  Story::instant(m_story->now()),
                                  status});
        m_story->at(14).add(ApiProbed{Story::instant(14)}).at(20);
        QCOMPARE(m_story->findings(), QStringList("api-not-ready api-server 12-14"));
    }

    void oneFindingCoversTheNodesWithoutUsageButNoNewOne()
    {
        m_standby.cacheNodes = m_leader.cacheNodes = 4;
        addNodes({"new"});
        runUntil(30, [this] {
            m_story->add(UsageSampled{.reporting = 1, .missing = QStringList{"new", "win-1", "win-2"}});
        });
        QCOMPARE(m_story->findings(), QStringList("node-usage-missing metrics-server 11-open"));
        QCOMPARE(message(), "metrics-server leaves out win-1 and win-2. What they share: Windows.");
    }

    void autoscalersAreGroupedByWhyTheyGetNoMetrics()
    {
        m_story->add(
            AutoscalersSeen{true,
                            {{"shop/a", "FailedGetResourceMetric", "missing request for memory"},
                             {"shop/b", "FailedGetContainerResourceMetric", "missing request for cpu"},
                             {"shop/c", "FailedGetResourceMetric", "no metrics returned from resource metrics API"},
                             {"shop/d", "ScalingDisabled", "the replica count of the target is zero"}}});
        runUntil(13);
        const auto& findings = m_story->timeline().findings;
        QCOMPARE(int(findings.size()), 2);
        QCOMPARE(findings.at(0).subjects, QStringList("shop/c"));
        QCOMPARE(report::textWhenSeen(findings.at(1)).message,
                 "shop/a and shop/b can't scale, because a pod has no memory or CPU request.");
    }

    void oneZeroIsNoFinding()
    {
        runUntil(30,
                 [this] { m_story->add(UsageSampled{.zeroCpu = {int(m_story->now()) % 2 == 0 ? "w-1" : "win-1"}}); });
        QCOMPARE(m_story->findings(), QStringList());
    }

    void nodesThatFailTogetherAreOneEvent()
    {
        addNodes({"win-1"}, false);
        m_story->at(13);
        addNodes({"win-2"}, false);
        m_story->at(60);
        addNodes({"w-1"}, false);
        QStringList events;
        for (const auto& event : report::eventsIn(m_story->timeline(), m_story->timeline().end))
            events << event.headline + " | " + event.explanation;
        QCOMPARE(events, (QStringList{"2 nodes are not ready | win-1 and win-2: no status",
                                      "Node w-1 is not ready | no status"}));
    }

    void apiServersBehindOneAddressAreKeptApart()
    {
        for (const char* name : {"x", "y", "z"})
            m_story->add(
                LeasesSeen{.watch = "kube-system", .leases = {{.name = name, .holder = name, .isIdentity = true}}});
        for (int round = 1; round <= 2; ++round) {
            m_story->at(10 * round + 1);
            scrapeApi(-500, 1000 + 50 * round);
            m_story->at(10 * round + 2);
            scrapeApi(-9000, 700000 + 100 * round, 20 * round);
        }
        const auto& timeline = m_story->at(23).timeline();
        QCOMPARE(timeline.series(metric::apiRequests, "requests").valueAt(timeline.end), 10);
        QCOMPARE(timeline.series(metric::apiRequests, "requests #2").valueAt(timeline.end), 22);
        QCOMPARE(report::describeSight(analysis::apiServersIn(timeline, timeline.whole())), "2 of 3 API servers");
        QCOMPARE(m_story->findings(), QStringList("api-throttling api-server 12-open"));
    }

    void theObjectivesLeaveWatchesOut()
    {
        QByteArray body;
        for (const auto& [verb, bound] : {std::pair("GET", "0.1"), {"LIST", "10"}, {"WATCH", "+Inf"}}) {
            for (const char* le : {"0.1", "10", "+Inf"})
                body +=
                    QString("apiserver_request_duration_seconds_bucket{verb=\"%1\",resource=\"pods\",le=\"%2\"} %3\n")
                        .arg(verb, le, QString(le).toDouble() >= QString(bound).toDouble() ? "100" : "0")
                        .toUtf8();
        }
        const auto scrape = parseScrape(body, Source::ApiServer);
        const catalog::ScrapeIndex index(catalog::component(Source::ApiServer), scrape.layout);
        QCOMPARE(index.histogram(metric::apiCallLatency, scrape.values, "single").quantile(1).value().value, 0.1);
        QCOMPARE(index.histogram(metric::apiCallLatency, scrape.values, "list").quantile(1).value().value, 10);
        QCOMPARE(index.histogram(metric::apiCallLatency, scrape.values, "list").count(), 100);
    }
};

LEASELINE_SUITE(FindingsTest)
#include "tst_findings.moc"
