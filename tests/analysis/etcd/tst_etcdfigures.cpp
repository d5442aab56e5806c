#include "model/report/formats/summarytext.h"
#include "tests/support/json.h"
#include "tests/support/stories/etcdstory.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// etcd's figures by its members' word, and by the API server's where they are hidden.
class EtcdFiguresTest : public QObject {
    Q_OBJECT

    static QString textOf(const Story& story)
    {
        return report::toText(analysis::summarize(story.timeline(), story.timeline().whole()), story.timeline());
    }

    /// An API server at the front door, which has made so many requests to etcd, each under 0.1 s.
    static void scrapeApiServer(Story& story, int requests, const QByteArray& more)
    {
        const auto count = QByteArray::number(requests);
        const QByteArray body = "process_start_time_seconds 1000\napiserver_request_total{code=\"200\"} 1\n"
                                "etcd_request_duration_seconds_bucket{operation=\"get\",le=\"0.1\"} "
                                + count + "\netcd_request_duration_seconds_bucket{operation=\"get\",le=\"+Inf\"} "
                                + count + '\n' + more;
        story.add(Scraped{Target::apiMetrics(), Story::instant(story.now()), {}, parseScrape(body, Source::ApiServer)});
    }

private slots:
    void syncsAreDifferencedForEachProcessAndThenMerged()
    {
        EtcdStory story;
        story.member(1).quickSoFar = 5000;
        story.member(1).slowSoFar = 5000;
        story.scrapeUntil(21);
        auto fsync = story.summary().value("etcd")["walFsync"];
        QCOMPARE(fsync["count"], 300);
        VERIFY_NEAR(numberIn(fsync["p50"]), 0.002, 1e-9);
        QVERIFY(holds("etcd.backendCommit.p99 < 4ms", story.timeline()));
        QVERIFY(holds("etcd.walFsync.count == 300", story.timeline()));

        // The new process counts from zero, and what the old one did last is lost.
        story.restart(2).member(2).slowSyncs = 10;
        story.scrapeUntil(23);
        fsync = story.summary().value("etcd")["walFsync"];
        QCOMPARE(fsync["count"], 340);
        QCOMPARE(toText(fsync["lowerBounds"]), toText(QJsonArray{"count"}));
        QVERIFY(holds("etcd.walFsync.p99 > 500ms", story.timeline()));
    }

    void aMemberThatMayHaveWorkedUnseenLeavesQuantilesUnproved()
    {
        for (const auto cause : {GapCause::Unreachable, GapCause::Denied}) {
            EtcdStory story;
            story.scrapeUntil(10).member(2).silence = cause;
            story.scrapeUntil(40);
            QCOMPARE(holds("etcd.walFsync.p99 < 10ms", story.timeline()), cause == GapCause::Unreachable);
            VERIFY_CONTAINS(verdictOn("etcd.dbSizeBytes < 1e9", story.timeline()), "cp-2 was out of sight at the end");
        }
    }

    void theSizeIsTheLargestMembersAtTheEndOfTheRange()
    {
        EtcdStory story;
        story.scrapeUntil(10).member(2).bytes = 123'456'789;
        story.member(3).quota = 1'000'000'001;
        story.scrapeUntil(20);
        QCOMPARE(story.summary(Span{Instant(), Instant(9s)}).value("etcd")["dbSizeBytes"], 8'069'120);
        const auto etcd = story.summary().value("etcd");
        QCOMPARE(etcd["dbSizeBytes"], 123'456'789);
        QCOMPARE(etcd["quotaBytes"], 1'000'000'001);
        QCOMPARE(etcd["view"], "etcd");
    }

    void aQuotaThatIsOffHasNoValue()
    {
        EtcdStory story(1);
        story.member(1).quota = -1;
        QVERIFY(story.scrapeUntil(10).summary().value("etcd")["quotaBytes"].isNull());
        VERIFY_CONTAINS(textOf(story), "7.7 MiB at the end, with no quota");
    }

    void aPeerIsNamedByItsHostWhereThatIsKnown()
    {
        EtcdStory story(2);
        for (const int round : {1, 2}) {
            auto& more = story.scrapeUntil(30 * round - 20).member(1).more = {};
            for (const char* peer : {"a2", "ff"})
                more += QString("etcd_network_peer_round_trip_time_seconds_sum{To=\"%1\"} %2\n"
                                "etcd_network_peer_round_trip_time_seconds_count{To=\"%1\"} %3\n")
                            .arg(peer)
                            .arg(0.25 * round)
                            .arg(round)
                            .toUtf8();
        }
        story.scrapeUntil(50);
        for (const char* line : {"cp-1 to cp-2", "cp-1 to ff"})
            QCOMPARE(story.timeline().series(metric::etcdPeerRoundTrip, line).valueAt(Instant(25s)), 0.25);
    }

    void aRunThatSawNothingOfEtcdHasNoSectionAndPassesNoLimit()
    {
        Story story;
        tellFailover(story);
        QVERIFY(story.summary().value("etcd").isNull());
        QVERIFY(!textOf(story).contains("\netcd"));
        for (const char* requirement : {"count(etcd.leaderChanges) == 0", "etcd.walFsync.p99 < 1"})
            VERIFY_CONTAINS(verdictOn(requirement, story.timeline()), "FAIL");
    }

    void theApiServerStandsInAndSaysSo_data()
    {
        QTest::addColumn<QByteArray>("sizes");
        QTest::newRow("1.19") << QByteArray("etcd_db_total_size_in_bytes{endpoint=\"https://a:2379\"} 4096\n"
                                            "etcd_db_total_size_in_bytes{endpoint=\"https://b:2379\"} 8192\n"
                                            "etcd_db_total_size_in_bytes{endpoint=\"https://c:2379\"} -1\n");
        QTest::newRow("1.26") << QByteArray("apiserver_storage_db_total_size_in_bytes{endpoint=\"a\"} 8192\n"
                                            "apiserver_storage_db_total_size_in_bytes{endpoint=\"b\"} 8192\n");
        QTest::newRow("1.28") << QByteArray("apiserver_storage_size_bytes{cluster=\"etcd-0\"} 8192\n"
                                            "apiserver_storage_db_total_size_in_bytes{endpoint=\"a\"} 1\n");
        QTest::newRow("1.30") << QByteArray("apiserver_storage_size_bytes{storage_cluster_id=\"etcd-0\"} 8192\n"
                                            "apiserver_storage_size_bytes{storage_cluster_id=\"etcd-1\"} 4096\n");
    }

    void theApiServerStandsInAndSaysSo()
    {
        QFETCH(const QByteArray, sizes);
        EtcdStory story(0);
        story.fail(Target::whole(Source::Etcd), GapCause::NotExposed);
        scrapeApiServer(story.at(1), 1000, sizes);
        scrapeApiServer(story.at(11), 1200, sizes);
        const auto etcd = story.at(12).summary().value("etcd");
        QCOMPARE(etcd["view"], "api-server");
        QCOMPARE(etcd["dbSizeBytes"], 8192);
        QCOMPARE(etcd["apiServerRequests"]["count"], 200);
        QVERIFY(etcd["apiServerRequests"]["errors"].isNull());
        for (const char* key : {"walFsync", "backendCommit", "quotaBytes", "leader", "leaderChanges"})
            QVERIFY2(etcd[key].isNull(), key);
        VERIFY_CONTAINS(textOf(story), "etcd, as the API server sees it");
        QVERIFY(!textOf(story).contains("fsync"));
    }

    void theApiServersErrorsAndItsCheckOfEtcdAreCounted()
    {
        EtcdStory story(0);
        scrapeApiServer(story.add(ApiProbed{}).at(1), 1000, "etcd_requests_total 1000\n");
        story.at(4).add(SourceFailed{.target = Target::only(Source::ApiServer),
                                     .cause = GapCause::HttpError,
                                     .since = Instant(4s),
                                     .status = 500,
                                     .reasons = {"etcd"}});
        story.at(9).add(ApiProbed{Instant(9s)});
        scrapeApiServer(story.at(11), 1200, "etcd_requests_total 1200\netcd_request_errors_total{type=\"a\"} 7\n");
        QCOMPARE(story.summary().value("etcd")["apiServerRequests"]["errors"], 7);
        QVERIFY(holds("etcd.apiServerCheckFailedSeconds == 5", story.timeline()));
    }
};

LEASELINE_SUITE(EtcdFiguresTest)
#include "tst_etcdfigures.moc"
