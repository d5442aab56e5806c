#include "tests/support/imported.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"

#include <QDialog>
#include <QLabel>
#include <QLineEdit>

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// Stores with a past, and with faults, that the lab's Prometheus can't be given.
class ImportsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QStringList command(const FakeStore& store, const QString& name) const
    {
        return {"import",
                "--prometheus",
                store.url(),
                "--from",
                formatRfc3339(past(0)),
                "--to",
                formatRfc3339(past(600)),
                "--output",
                m_folder.filePath(name)};
    }

private slots:
    void theStoresIntervalIsNoGapAndAChangeSaysHowCoarseItIs()
    {
        FakeStore store;
        tellCoarseFailover(store);
        const Imported run({store.url()});
        QCOMPARE(run.error, "");
        QCOMPARE(run.gaps("scheduler"), QStringList("cp-1 unreachable 03:30-open"));
        QCOMPARE(run.gaps("recorder"), QStringList());
        QCOMPARE(run.gaps("leases"), QStringList("kube-system standby 03:30-03:40"));
        const auto changes =
            matching(run.summary["leadershipChanges"], {{"kind", "unobserved"}, {"from", "cp-1"}, {"to", "cp-2"}});
        QCOMPARE(run.summary["leadershipChanges"].toArray().size(), 1);
        QCOMPARE(changes.value(0)["at"], "2024-01-01T00:03:40.000Z");
        QCOMPARE(changes.value(0)["uncertaintySeconds"], 30);
        QVERIFY(changes.value(0)["leaderlessSeconds"].isNull());
        QCOMPARE(run.attempts(), coarseAttempts);
        QCOMPARE(run.summary["scheduling"]["pendingPeak"], 7);
        QCOMPARE(run.summary["scheduling"]["throughput"]["p50"], 10);
        VERIFY_NEAR(run.summary["coverage"]["scheduler"].toDouble(), 590.0 / 600, 0.001);
        QCOMPARE(run.summary["cluster"]["version"], "v1.33.1");
        QCOMPARE(toText(run.summary["findings"]), "[]");
    }

    void leaseSeriesSayWhoLedWhereTheyExist()
    {
        FakeStore store;
        tellCoarseFailover(store);
        for (int time = -295; time <= 400; time += 15) {
            // Without honor_labels the Lease's namespace is renamed.
            FakeStore::Labels labels{{"job", "kube-state-metrics"},
                                     {"lease", "kube-scheduler"},
                                     {"namespace", "monitoring"},
                                     {"exported_namespace", "kube-system"}};
            store.add("kube_lease_renew_time", labels, past(time),
                      toSeconds(past(time > 200 && time < 217 ? 199 : time - 1).time_since_epoch()));
            labels["lease_holder"] = QString("cp-%1_5f0c1d2e-0000-4000-8000-000000000000").arg(time < 217 ? 1 : 2);
            store.add("kube_lease_owner", labels, past(time), 1);
        }
        // It refuses to give the Leases of more than a few minutes at a time.
        store.intercept = [&](const Call& call) {
            const auto asked = QRegularExpression("renew_time.*\\[(\\d+)ms")
                                   .match(call.query.queryItemValue("query", QUrl::FullyDecoded));
            asked.captured(1).toInt() > 200000 ? call.answer(422, "too many samples") : store.answer(call);
        };
        const Imported run({store.url()});
        const auto changes = matching(run.summary["leadershipChanges"]);
        QCOMPARE(changes.size(), 1);
        QCOMPARE(changes[0]["at"], "2024-01-01T00:03:50.000Z");
        QCOMPARE(changes[0]["uncertaintySeconds"], 15);
        QCOMPARE(run.gaps("leases"), QStringList("kube-system empty 06:50-open"));
        QCOMPARE(run.attempts(), coarseAttempts);
    }

    void aMissedScrapeIsAGapAndItsCountsGoIntoTheTotal()
    {
        FakeStore store;
        for (int time = -60; time <= 600; time += 10) {
            if (time != 100 && (time < 300 || time >= 500))
                store.scrape(FakeStore::targetOn("cp-1"), past(time + (time % 20 == 0 ? 0 : 0.04)), true, 1000 + time);
        }
        const Imported run({store.url()});
        QCOMPARE(run.gaps("scheduler"), (QStringList{"cp-1 empty 01:40-01:50", "cp-1 empty 05:00-08:20"}));
        QCOMPARE(run.attempts(), 600);
        QVERIFY(!run.analyzer.timeline().series(metric::attemptLatency, "p99").valueAt(Instant(400s)));
        QCOMPARE(run.summary["leadershipChanges"].toArray().size(), 0);
    }

    void aRangeThatBeginsBeforeTheSamplesSaysWhyNobodyLeads()
    {
        FakeStore store;
        for (int time = 300; time <= 600; time += 10)
            store.scrape(FakeStore::targetOn("cp-1"), past(time), true, 1000 + time);
        QCOMPARE(Imported({store.url()}).gaps("leases"), QStringList("kube-system empty 00:00-05:00"));
    }

    void aRestartStartsFromZero()
    {
        FakeStore store;
        const double restart = toSeconds(past(95).time_since_epoch());
        for (int time = -30; time <= 210; time += 30)
            store.scrape(FakeStore::targetOn("cp-1"), past(time), true, time < 95 ? 100 + time : 5 * time,
                         time < 95 ? 1e9 : restart);
        const Imported run({store.url()}, 210);
        QCOMPARE(run.attempts(), 90 + 5 * 210);
        QCOMPARE(matching(run.summary["leadershipChanges"], {{"from", "cp-1"}, {"to", "cp-1"}}).size(), 1);
    }

    void copiesOfOneSchedulerCountOnce_data()
    {
        QTest::addColumn<QString>("label");
        QTest::newRow("a pair of stores") << "prometheus_replica";
        QTest::newRow("two jobs") << "job";
    }

    void copiesOfOneSchedulerCountOnce()
    {
        QFETCH(QString, label);
        FakeStore store;
        tellCoarseFailover(store, {{label, "kube-scheduler-a"}});
        tellCoarseFailover(store, {{label, "kube-scheduler-b"}}, -3);
        tellCoarseFailover(store, {{"job", "kubelet"}, {"node", "w-1"}});
        VERIFY_NEAR(Imported({store.url()}).attempts(), coarseAttempts, 30);
    }

    void severalClustersAreNeverMixed()
    {
        FakeStore store;
        tellCoarseFailover(store, {{"cluster", "perf"}});
        tellCoarseFailover(store, {{"cluster", "prod"}}, 7);
        VERIFY_CONTAINS(
            Imported({store.url()}).error,
            "several clusters: the label cluster is perf and prod. Choose one, as with --prometheus-selector");
        VERIFY_CONTAINS(Imported({.location = store.url(), .selector = "cluster=~p.*"}).error, "several clusters");
        VERIFY_CONTAINS(Imported({.location = store.url(), .selector = "cluster=dev"}).error,
                        "no samples of a scheduler in this range");
        for (const char* selector : {"cluster=perf", "{cluster=\"perf\", job!=\"x\"}"}) {
            const Imported run({.location = store.url(), .selector = selector});
            QCOMPARE(run.attempts(), coarseAttempts);
            QCOMPARE(run.summary["cluster"]["context"], "perf");
        }
    }

    void requestsAreBoundedAndShrinkWhenTheStoreRefuses()
    {
        FakeStore store;
        for (int time = -10; time <= 900; ++time)
            store.scrape(FakeStore::targetOn("cp-1"), past(time), true, 100 + time);
        Duration longestInRun = 0s;
        store.intercept = [&](const Call& call) {
            const auto range =
                std::chrono::milliseconds(QRegularExpression("\\[(\\d+)ms")
                                              .match(call.query.queryItemValue("query", QUrl::FullyDecoded))
                                              .captured(1)
                                              .toInt());
            const bool isInRun = call.query.queryItemValue("time").toDouble() > toSeconds(past(0).time_since_epoch());
            // The search for a component that the store lacks asks for no samples, and has longer windows.
            const bool asksForSamples =
                call.query.queryItemValue("query", QUrl::FullyDecoded).contains("scheduler_pending_pods");
            longestInRun = std::max<Duration>(longestInRun, isInRun && asksForSamples ? range : 0s);
            isInRun&& range > 100s ? call.answer(422, "{\"status\":\"error\",\"error\":\"too many samples\"}")
                                   : store.answer(call);
        };
        const Imported run({store.url()}, 900);
        QCOMPARE(run.attempts(), 900);
        QCOMPARE(run.summary["coverage"]["scheduler"], 1);
        QCOMPARE(longestInRun, 2min);
    }

    void partialResultsShowAsSuch()
    {
        FakeStore store;
        tellCoarseFailover(store);
        store.extra = {{"warnings", QJsonArray{"store eu-1 is down"}}};
        const Imported run({store.url()});
        QCOMPARE(run.gaps("prometheus"), QStringList("prometheus malformed 00:00-open"));
        QCOMPARE(matching(run.summary["gaps"], {{"detail", "partial results: store eu-1 is down"}}).size(), 1);
    }

    void aScrapeThatLacksCountersIsNeitherBaselineNorSample_data()
    {
        QTest::addColumn<int>("torn");
        QTest::newRow("the first, with a warning") << 0;
        QTest::newRow("a later one, without") << 300;
    }

    void aScrapeThatLacksCountersIsNeitherBaselineNorSample()
    {
        QFETCH(int, torn);
        FakeStore store;
        for (int time = -60; time <= 600; time += 30)
            store.scrape(FakeStore::targetOn("cp-1"), past(time), true, time == torn ? 0 : 10000 + 10 * time);
        store.intercept = [&](const Call& call) {
            const bool warns =
                torn == 0 && call.query.queryItemValue("time").toDouble() <= toSeconds(past(0).time_since_epoch());
            store.extra = {{"isPartial", warns}};
            store.answer(call);
        };
        const Imported run({store.url()});
        QCOMPARE(run.attempts(), torn == 0 ? 5700 : 6000);
        QCOMPARE(run.summary["scheduling"]["throughput"]["max"], 10);
        QCOMPARE(run.gaps("scheduler"),
                 QStringList(torn == 0 ? "cp-1 malformed 00:00-00:30" : "cp-1 malformed 05:00-05:30"));
    }

    void twoPodsOnOneNodeAreTwoSchedulers()
    {
        FakeStore store;
        tellCoarseFailover(store, {{"node", "shared"}});
        QCOMPARE(Imported({store.url()}).attempts(), coarseAttempts);
    }

    void takesAPrefixACaCredentialsAndHeadersAndTellsNoSecret()
    {
        selfSign(m_folder.path(), "store");
        FakeStore store("/prometheus");
        store.useTls(m_folder.filePath("store"));
        tellCoarseFailover(store);
        const auto secret = writeFile(m_folder.filePath("secret"), "hush-1\n");
        prometheus::Options options{
            .location = store.url() + "/prometheus/", .tokenFile = secret, .headers = {"X-Scope-OrgID: hush-2"}};
        VERIFY_CONTAINS(Imported(options).error, "name the store's CA with --prometheus-ca");
        QVERIFY(store.calls().isEmpty());

        options.caFile = m_folder.filePath("store.crt");
        QCOMPARE(Imported(options).attempts(), coarseAttempts);
        QCOMPARE(store.calls().last().header("Authorization"), "Bearer hush-1");
        QCOMPARE(store.calls().last().header("X-Scope-OrgID"), "hush-2");

        store.intercept = [](const Call& call) { call.answer(401, "no: hush-1 " + call.head); };
        options.tokenFile.clear();
        options.location.replace("//", "//user:hush-1@");
        const auto error = Imported(options).error;
        const auto basic = QByteArray("user:hush-1").toBase64();
        QCOMPARE(store.calls().last().header("Authorization"), "Basic " + basic);
        VERIFY_CONTAINS(error, "401 no: [redacted]");
        QVERIFY2(!error.contains("hush") && !error.contains(basic), qPrintable(error));

        store.intercept = [&](const Call& call) {
            store.extra = {{"warnings", QJsonArray{QString(call.header("Authorization"))}}};
            store.answer(call);
        };
        VERIFY_CONTAINS(toText(Imported(options).summary["gaps"]), "partial results: Basic [redacted]");
    }

    void refusesWhatCannotWork_data()
    {
        QTest::addColumn<QStringList>("fields");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* reason, const QStringList& fields) {
            QTest::newRow(reason) << fields << reason;
        };
        row("or NAMESPACE/SERVICE:PORT", {"localhost:9090"});
        row("without a query", {"monitoring/prometheus:9090/../../secrets"});
        row("don't cross a network in plain HTTP", {"http://user:hush@store.test"});
        row("passes on no credentials", {"monitoring/prometheus:9090", "hush"});
        row("Can't read the file of --prometheus-token-file", {"https://store.test", "hush"});
        row("can't set Impersonate-User", {"monitoring/prometheus:9090", "", "Impersonate-User: hush"});
        row("in one line", {"https://store.test", "", "A: hush\r\nB: c"});
        row("must be label matchers", {"https://store.test", "", "", "a=\"b\"} or {c=\"d\""});
    }

    void refusesWhatCannotWork()
    {
        QFETCH(QStringList, fields);
        QFETCH(QString, reason);
        const auto address = prometheus::Address::from({.location = fields[0],
                                                        .tokenFile = fields.value(1),
                                                        .headers = fields.value(2).split('|', Qt::SkipEmptyParts),
                                                        .selector = fields.value(3)});
        QVERIFY(!address);
        VERIFY_CONTAINS(address.error().message, reason);
        QVERIFY(!address.error().message.contains("hush"));
    }

    void anImportThatFailsOrIsInterruptedLeavesNoFile()
    {
        FakeStore store;
        tellCoarseFailover(store);
        QCOMPARE(Leaseline(command(store, "whole")).wait(), 0);
        QCOMPARE(summaryOf(m_folder.filePath("whole")).value("scheduling")["podsBound"], coarseAttempts);
        Leaseline again(command(store, "whole"));
        QCOMPARE(again.wait(), 1);
        VERIFY_CONTAINS(again.errors(), "never overwrites");

        store.intercept = [](const Call& call) { call.answer(200, "<html>"); };
        QCOMPARE(Leaseline(command(store, "broken")).wait(), 1);
        store.intercept = [](const Call&) {};
        Leaseline slow(command(store, "broken"));
        QVERIFY(slow.waitForError("Importing: 0%"));
        slow.signal(SIGINT);
        QCOMPARE(slow.wait(), 1);
        QCOMPARE(QDir(m_folder.path()).entryList({"broken*"}), QStringList());
    }

    void theWindowImportsAndOpensTheResult()
    {
        FakeStore store;
        tellCoarseFailover(store);
        Window shown;
        shown.choose({"File", "Import from Prometheus…"});
        const Driver dialog(*shown.window.findChild<QDialog*>());
        dialog.click("Import");
        VERIFY_CONTAINS(dialog.find<QLabel>("Remark")->text(), "must be a URL");
        QTest::keyClicks(dialog.find("Store"), store.url());
        dialog.find<QLineEdit>("From")->setText(formatRfc3339(past(0)));
        dialog.find<QLineEdit>("To")->setText(formatRfc3339(past(600)));
        dialog.click("Import");
        QVERIFY(shown.says("Scheduler leader", "cp-2"));
        VERIFY_CONTAINS(shown.rows("Events"), "00:03:40 Scheduler: cp-1 → cp-2\nunobserved · within the 30 s before");
        // Its last scrape is 20 s old, which is no sign of an idle scheduler.
        QVERIFY(shown.says("Attempt latency p99", "9.9 ms"));
    }
};

LEASELINE_SUITE(ImportsTest)
#include "tst_imports.moc"
