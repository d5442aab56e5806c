#include "model/collect/common/owncall.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// API servers that serve calls which take as long as a test says.
class CallStory : public Story {
public:
    explicit CallStory(const QStringList& hosts = {"cp-1"})
        : Story(RunStarted{.components = {Source::ApiServer}, .apiInterval = 10s})
    {
        RoutesFound found{{}, Source::ApiServer};
        for (const auto& host : hosts)
            found.routes.push_back({host, RouteKind::PortForward, "kube-system/api-" + host + ":6443", true});
        add(found);
        scrapeAt(0.1);
    }

    /// `call` is `VERB GROUP RESOURCE SCOPE`, with `-` for the core group.
    void serve(const QString& call, int count, double seconds)
    {
        m_served[call].insert(m_served[call].end(), size_t(count), seconds);
    }

    void ourOwn(const QString& target, double seconds) { add(*collect::ownCallOf(target, instant(now() - seconds))); }

    void scrapeAt(double seconds)
    {
        at(seconds);
        QString body = "process_start_time_seconds 1000\nprocess_cpu_seconds_total 1\napiserver_request_total 1\n";
        for (const auto& [call, times] : m_served) {
            const auto words = QString(call).remove('-').split(' ');
            for (const double bound : {0.05, 0.8, 1.0, 1.25, 20.0, 30.0, 60.0, qInf()})
                body +=
                    QString("apiserver_request_sli_duration_seconds_bucket{verb=\"%1\",group=\"%2\",resource=\"%3\","
                            "scope=\"%4\",le=\"%5\"} %6\n")
                        .arg(words[0], words[1], words[2], words[3], qIsInf(bound) ? "+Inf" : QString::number(bound))
                        .arg(std::ranges::count_if(times, [&](double each) { return each <= bound; }));
        }
        add(Scraped{{Source::ApiServer, "cp-1"},
                    instant(seconds),
                    wall(seconds),
                    parseScrape(body.toUtf8(), Source::ApiServer)});
    }

    QJsonObject objective(const char* id, std::optional<double> limit = {})
    {
        if (now() < 10)
            scrapeAt(10);
        auto limited = timeline();
        if (limit)
            limited.limits[id] = *limit;
        return matching(summaryOf(limited)["objectives"], {{"id", id}}).value(0);
    }

private:
    std::map<QString, std::vector<double>> m_served;
};

/// A run with a probe each second, and a Lease that is renewed every other.
class OutageStory : public Story {
public:
    OutageStory()
    {
        listLease(leaseOf("cp-1"));
        serveUntil(20);
    }

    void serveUntil(int end)
    {
        while (now() < end) {
            at(std::floor(now()) + 1).add(ApiProbed{instant(now())});
            if (int(now()) % 2 == 0)
                lease("cp-1");
        }
    }

    /// Gives the renewals that the leader makes meanwhile, if the cluster works.
    std::vector<LeaseRecord> failUntil(int end, GapCause cause, int status = 0)
    {
        std::vector<LeaseRecord> written;
        fail({Source::Leases, "kube-system"}, GapCause::Unreachable);
        while (now() < end) {
            at(std::floor(now()) + 1)
                .add(SourceFailed{Target::only(Source::ApiServer), cause, {}, {}, instant(now()), status});
            if (int(now()) % 2 == 0)
                written.push_back(leaseOf("cp-1"));
        }
        return written;
    }

    QJsonValue availability() const { return summary().value("apiAvailability"); }
};

} // namespace

/// The verdicts on API calls, and the API's availability.
class ApiObjectivesTest : public QObject {
    Q_OBJECT

private slots:
    void theWorstKindOfCallDecides()
    {
        CallStory story;
        story.serve("GET - pods resource", 10000, 0.01);
        story.serve("POST apps deployments resource", 3, 1.1);
        story.serve("LIST - pods cluster", 3, 19);
        const auto single = story.objective("api-single-object");
        QCOMPARE(single["verdict"], "missed");
        QCOMPARE(single["restsOn"], "POST deployments, 3 calls, the slowest of 2 kinds");
        QCOMPARE(story.objective("api-lists")["verdict"], "met");
        VERIFY_NEAR(story.timeline().series(metric::apiSlowestCall, "single objects").points().back().value, 1.2475,
                    1e-4);
    }

    void aLimitInsideABucketIsNeitherMetNorMissed()
    {
        CallStory story;
        story.serve("POST - pods resource", 100, 0.5);
        QCOMPARE(story.objective("api-single-object", 0.8)["verdict"], "met");
        QCOMPARE(story.objective("api-single-object", 0.05)["verdict"], "missed");
        // Interpolation gives 0.79 s, which proves neither of these.
        for (const double limit : {0.795, 0.3}) {
            QCOMPARE(story.objective("api-single-object", limit)["verdict"], "unknown");
            VERIFY_CONTAINS(story.objective("api-single-object", limit)["reason"].toString(),
                            "between 50 ms and 800 ms");
        }
        story.serve("PUT - pods resource", 1, 100);
        story.scrapeAt(20);
        QCOMPARE(story.objective("api-single-object", 60)["verdict"], "missed");
        QCOMPARE(story.objective("api-single-object", 90)["verdict"], "unknown");
    }

    void whatTheObjectivesLeaveOutDecidesNothing()
    {
        CallStory story;
        story.serve("POST - pods resource", 1, 0.01);
        for (const char* call : {"POST example.test widgets resource",
                                 "GET gateway.networking.k8s.io gateways resource", "GET metrics.k8s.io nodes resource",
                                 "POST authorization.k8s.io subjectaccessreviews resource", "WATCH - pods resource"})
            story.serve(call, 5, 50);
        QCOMPARE(story.objective("api-single-object")["verdict"], "met");
        QCOMPARE(story.summary().value("apiCalls").toArray().size(), 1);
        QCOMPARE(story.summary().value("otherApiCalls").toArray().size(), 4);
    }

    void ourOwnCallsDecideNothing_data()
    {
        QTest::addColumn<double>("ours");
        QTest::addColumn<double>("theirs");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("only ours, quick") << 0.01 << 0.0 << "unknown";
        QTest::newRow("only ours, slow") << 40.0 << 0.0 << "unknown";
        QTest::newRow("a slow one that may be ours") << 40.0 << 0.01 << "unknown";
        QTest::newRow("a slow one that can't be ours") << 0.01 << 40.0 << "missed";
        QTest::newRow("all quick") << 0.01 << 0.01 << "met";
    }

    void ourOwnCallsDecideNothing()
    {
        QFETCH(double, ours);
        QFETCH(double, theirs);
        CallStory story;
        story.serve("LIST - pods cluster", 1, ours);
        story.serve("LIST - pods cluster", theirs > 0 ? 1 : 0, theirs);
        story.at(5);
        story.ourOwn("/api/v1/pods?limit=500", ours + 0.1);
        QTEST(story.objective("api-lists")["verdict"].toString(), "verdict");
        QCOMPARE(story.summary().value("apiCalls")[0]["ownCount"], 1);
    }

    void ourOwnCallsAreLabelledAsTheServerDoes()
    {
        const auto labelsOf = [](const QString& target) {
            const auto call = collect::ownCallOf(target, {});
            return call ? QStringList{call->verb, call->group, call->resource, call->hasNamespace ? "namespace" : ""}
                              .join(' ')
                              .simplified()
                        : QString();
        };
        QCOMPARE(labelsOf("/api/v1/nodes?limit=500"), "LIST nodes");
        QCOMPARE(labelsOf("/apis/coordination.k8s.io/v1/namespaces/a/leases/b"),
                 "GET coordination.k8s.io leases namespace");
        QCOMPARE(labelsOf("/api/v1/namespaces/a/pods?fieldSelector=metadata.name%3Db"), "LIST pods namespace");
        for (const char* other :
             {"/readyz", "/api/v1/pods?watch=true", "/api/v1/namespaces/a/services/b/proxy/api/v1/query"})
            QCOMPARE(labelsOf(other), QString());
    }

    void aListOfOneNameIsStillAList()
    {
        CallStory story;
        story.serve("LIST - nodes cluster", 1, 0.01);
        story.at(5);
        story.ourOwn("/api/v1/nodes?fieldSelector=metadata.name%3Db", 0.1);
        QCOMPARE(story.objective("api-lists")["verdict"], "unknown");
        QCOMPARE(story.summary().value("apiCalls")[0]["ownCount"], 1);
    }

    void deletingACollectionHasTheLimitOfAList()
    {
        CallStory story;
        story.serve("DELETE - pods resource", 5, 0.01);
        story.serve("DELETE - pods namespace", 1, 10);
        QCOMPARE(story.objective("api-single-object")["verdict"], "met");
        QCOMPARE(story.objective("api-lists")["verdict"], "met");

        CallStory old;
        old.serve("PUT - pods namespace", 5, 0.01);
        old.serve("DELETE - pods namespace", 1, 10);
        VERIFY_CONTAINS(old.objective("api-single-object")["reason"].toString(), "the deletion of a collection");
    }

    void slowCallsAroundAnEdgeBelongToNeitherSide()
    {
        CallStory story;
        for (const auto& [at, seconds] : {std::pair(10, 0.01), {20, 0.01}, {30, 5}, {40, 0.01}, {50, 0.01}}) {
            story.serve("POST - pods resource", 100, seconds);
            story.scrapeAt(at);
        }
        const auto range = [](double from, double to) { return Span{Story::instant(from), Story::instant(to)}; };
        const auto verdictIn = [&](double from, double to) {
            return story.summary(range(from, to)).value("objectives")[1]["verdict"].toString();
        };
        QCOMPARE(verdictIn(0, 20), "met");
        QCOMPARE(verdictIn(33, 50), "met");
        QCOMPARE(verdictIn(17, 33), "missed");
        for (const double edge : {23, 27}) {
            QCOMPARE(verdictIn(0, edge), "unknown");
            QCOMPARE(verdictIn(edge, 50), "unknown");
            QVERIFY(!holds("apiLatency.singleObjectP99 < 1s", story.timeline(), range(0, edge)));
        }
        QCOMPARE(story.summary(range(0, 23)).value("range")["nearestSamples"]["api-server"]["toSeconds"], -3);
        // Nothing was lost, although the nearest scrape comes after the start.
        QVERIFY(holds("sum(apiCalls.count) == 200", story.timeline(), range(27, 50)));
    }

    void aGateOnOneObjectiveNeedsItsVerdict()
    {
        CallStory story;
        story.serve("POST - pods resource", 5, 0.01);
        story.scrapeAt(10);
        QVERIFY(holds("objectives[id=api-single-object].verdict == met", story.timeline()));
        QVERIFY(!holds("objectives[id=api-lists].verdict == met", story.timeline()));
        QVERIFY(holds("max(apiCalls[resource=pods].p99) < 1s", story.timeline()));
        VERIFY_CONTAINS(verdictOn("max(apiCalls[resource=pod].p99) < 1s", story.timeline()),
                        "nothing in the list matches");
    }

    void theSlowestCallsAreChartedThoughTheFrontDoorIsNotReady()
    {
        CallStory story;
        for (const int at : {10, 20, 30}) {
            story.at(at - 5).add(SourceFailed{
                Target::only(Source::ApiServer), GapCause::HttpError, {}, {}, Story::instant(at - 5), 500});
            story.serve("POST - pods resource", 100, 5);
            story.scrapeAt(at);
        }
        const auto& points = story.timeline().series(metric::apiSlowestCall, "single objects").points();
        QCOMPARE(points.size(), 3U);
        QVERIFY(!points.back().startsRun);
    }

    void aReplicaThatWasNotSeenLeavesOnlyAMissKnown()
    {
        CallStory story({"cp-1", "cp-2"});
        story.serve("POST - pods resource", 5, 0.01);
        story.serve("LIST - pods cluster", 5, 50);
        QCOMPARE(story.objective("api-single-object")["verdict"], "unknown");
        VERIFY_CONTAINS(story.objective("api-single-object")["reason"].toString(), "1 API server were not seen");
        QCOMPARE(story.objective("api-lists")["verdict"], "missed");
    }

    void anOutageInWhichLeasesWereRenewedIsOurOwn()
    {
        OutageStory story;
        for (const auto& record : story.failUntil(40, GapCause::Unreachable))
            story.replayLease(record);
        story.serveUntil(100);
        QCOMPARE(story.availability()["share"], 1);
        QCOMPARE(story.availability()["longestOutageSeconds"], 0);
        VERIFY_CONTAINS(verdictOn("apiAvailability.share == 1", story.timeline()),
                        "our own link to the cluster was down for 20 s");
    }

    void oneInWhichTheyStoodStillIsTheClusters()
    {
        OutageStory story;
        story.failUntil(28, GapCause::Timeout);
        story.serveUntil(100);
        QVERIFY(holds("apiAvailability.share == 0.92", story.timeline()));
        QVERIFY(holds("apiAvailability.longestOutageSeconds == 8", story.timeline()));
    }

    void withoutASecondWitnessItIsNobodys()
    {
        OutageStory story;
        story.failUntil(40, GapCause::Unreachable);
        QCOMPARE(story.availability()["longestOutageSeconds"], 0);
        // A list does not show what was written meanwhile.
        story.listLease(story.leaseOf("cp-1"));
        story.serveUntil(100);
        QCOMPARE(story.availability()["longestOutageSeconds"], 0);
        VERIFY_CONTAINS(verdictOn("apiAvailability.share > 0.5", story.timeline()), "may have been our own link");
    }

    void aServerThatSaysItIsNotReadyNeedsNone()
    {
        OutageStory story;
        story.failUntil(25, GapCause::Unreachable);
        story.failUntil(30, GapCause::HttpError, 500);
        story.listLease(story.leaseOf("cp-1"));
        story.serveUntil(100);
        QVERIFY(holds("apiAvailability.longestOutageSeconds == 10", story.timeline()));
        QVERIFY(
            holds("apiAvailability.longestOutageSeconds == 4", story.timeline(), Span{Instant(), Story::instant(25)}));
    }
};

LEASELINE_SUITE(ApiObjectivesTest)
#include "tst_apiobjectives.moc"
