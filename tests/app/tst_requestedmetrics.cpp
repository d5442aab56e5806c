#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <csignal>

using namespace leaseline::test;

namespace {

/// The scheduler's body at its n-th scrape.
QByteArray bodyWithExtras(int number)
{
    const auto times = [&](double factor) -> QByteArray { return QByteArray::number(factor * number) + '\n'; };
    QByteArray body = "# TYPE room_degrees gauge\n"
                      "room_degrees{floor=\"1\",wing=\"\"} 21.5\n"
                      "room_degrees{floor=\"=2+2 \\\"up\\\" \x1b[31m\"} -3\n"
                      "# TYPE doors_count counter\n"
                      "doors_count 7\n"
                      "# TYPE lift_seconds histogram\n"
                      "lift_seconds_bucket{le=\"1\"} 0\n"
                      "lift_seconds_bucket{le=\"2\"} "
                      + times(10) + "lift_seconds_bucket{le=\"+Inf\"} " + times(10) + "lift_seconds_sum " + times(15)
                      + "lift_seconds_count " + times(10)
                      + "# TYPE pause_seconds summary\npause_seconds{quantile=\"0.5\"} 9\npause_seconds_sum " + times(1)
                      + "pause_seconds_count " + times(4) + "no_type_line 42\n"
                      + "# TYPE resets_total counter\nresets_total " + QByteArray::number(number % 3) + '\n'
                      + "# TYPE echo gauge\necho{header=\"Bearer Zq7xK2mP9vL4nR8sT1wY\"} 1\n# TYPE wide gauge\n";
    for (int set = 0; set < 130; ++set)
        body += "wide{n=\"" + QByteArray::number(set) + "\"} 1\n";
    if (number > 6)
        body += "# TYPE late_total counter\nlate_total 5\n";
    return body + "# TYPE scheduler_pending_pods gauge\n" + fakeScrape(100);
}

/// The last value of each column that has one.
QMap<QString, QString> lastValuesIn(const QByteArray& csv)
{
    const auto cellsOf = [](const QByteArray& line) {
        QStringList cells{{}};
        bool isQuoted = false;
        for (const QChar character : QString::fromUtf8(line)) {
            isQuoted = isQuoted != (character == '"');
            if (character == ',' && !isQuoted)
                cells.emplace_back();
            else if (character != '"')
                cells.last() += character;
        }
        return cells;
    };
    const auto lines = csv.trimmed().split('\n');
    const auto names = cellsOf(lines.first());
    QMap<QString, QString> values;
    for (const auto& line : lines.sliced(1)) {
        const auto cells = cellsOf(line);
        for (qsizetype column = 0; column < names.size(); ++column) {
            if (!cells.at(column).isEmpty())
                values[names[column]] = cells[column];
        }
    }
    return values;
}

} // namespace

/// `--metric`, through the real program. One run is recorded, and each test reads it again.
class RequestedMetricsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    FakeCluster m_cluster;
    FakeServer m_scheduler;
    int m_scrapes = 0;
    QString m_output;
    QByteArray m_csv;
    QMap<QString, QString> m_values;

    QString recording() const { return m_folder.filePath("run.leaseline"); }
    QStringList connection(const QStringList& metrics) const
    {
        QStringList arguments{"--kubeconfig", m_folder.filePath("config"), "--interval",
                              "200ms",        "--scheduler-url",           "cp-1=" + m_scheduler.url()};
        for (const auto& metric : metrics)
            arguments << "--metric" << (metric.contains(':') ? metric : "scheduler:" + metric);
        return arguments;
    }

private slots:
    void initTestCase()
    {
        m_cluster.lead("cp-1");
        m_cluster.on("/metrics", 200, "apiserver_request_total 1\n# TYPE only_here gauge\nonly_here 1\n");
        writeFile(m_folder.filePath("config"), m_cluster.kubeconfig("token: Zq7xK2mP9vL4nR8sT1wY"));
        m_scheduler.on("/metrics", [this](const Call& call) { call.answer(200, bodyWithExtras(++m_scrapes)); });
        Leaseline record(QStringList{"record", "--output", recording()}
                         + connection({"room_degrees", "doors_count", "lift_seconds_bucket", "pause_seconds",
                                       "no_type_line", "resets_total", "echo", "wide", "late_total",
                                       "scheduler_pending_pods", "room_degres", "only_here"}));
        QVERIFY(eventually([&] { return m_scrapes >= 14; }, 60));
        record.signal(SIGINT);
        QCOMPARE(record.wait(), 0);
        m_output = record.errors();
        QCOMPARE(Leaseline({"export", recording(), "--output", m_folder.filePath("run.csv")}).wait(), 0);
        m_csv = readFile(m_folder.filePath("run.csv"));
        m_values = lastValuesIn(m_csv);
    }

    void eachTypeGivesItsColumns_data()
    {
        QTest::addColumn<QString>("column");
        QTest::addColumn<QString>("value");
        QTest::newRow("gauge") << "scheduler:room_degrees.cp-1 floor=1 (value)"
                               << "21.5";
        QTest::newRow("counter with a histogram's suffix") << "scheduler:doors_count.cp-1 (1/s)"
                                                           << "0";
        QTest::newRow("histogram") << "scheduler:lift_seconds_bucket.cp-1 p50 (seconds)"
                                   << "1.5";
        QTest::newRow("its p99") << "scheduler:lift_seconds_bucket.cp-1 p99 (seconds)"
                                 << "1.99";
        QTest::newRow("summary") << "scheduler:pause_seconds.cp-1 (seconds)"
                                 << "0.25";
        QTest::newRow("untyped") << "scheduler:no_type_line.cp-1 (value)"
                                 << "42";
        QTest::newRow("appears later") << "scheduler:late_total.cp-1 (1/s)"
                                       << "0";
    }

    void eachTypeGivesItsColumns()
    {
        QFETCH(QString, column);
        QFETCH(QString, value);
        QVERIFY2(m_values.contains(column), m_csv.left(m_csv.indexOf('\n')));
        QCOMPARE(m_values[column], value);
    }

    void aNameOfTheCatalogueLeavesItsRowsAlone()
    {
        QVERIFY(m_values.contains("leader_queue.active (pods)"));
        QCOMPARE(m_values["scheduler:scheduler_pending_pods.cp-1 queue=active (value)"],
                 m_values["leader_queue.active (pods)"]);
    }

    void aCounterThatIsSetBackIsNoRestartAndNoNegativeRate()
    {
        const auto summary = summaryOf(recording());
        for (const auto& replica : summary["components"].toArray())
            QCOMPARE(replica.toObject()["restarts"].toArray().size(), 0);
        QCOMPARE_GT(m_values["scheduler:resets_total.cp-1 (1/s)"].toDouble(), 0);
        // The only value below 0 is a gauge's.
        QCOMPARE(m_csv.count(",-"), m_csv.count(",-3,"));
    }

    void labelValuesStayTextAndHoldNoSecret()
    {
        QVERIFY(!m_csv.contains('\x1b'));
        VERIFY_CONTAINS(QByteArray(m_csv).replace('"', '~'), R"(floor=~~=2+2 \~~up\~~)");
        VERIFY_CONTAINS(m_csv, "Bearer [redacted]");
        QVERIFY(!m_csv.contains("Zq7x"));
    }

    void theLimitShows()
    {
        QCOMPARE(m_csv.count("scheduler:wide."), 100);
        VERIFY_CONTAINS(m_output, "--metric scheduler:wide: gauge; only 100 of its 130 label sets are recorded");
    }

    void recordTellsOfNamesThatAreNotOfferedAndOfNoOthers()
    {
        VERIFY_CONTAINS(
            m_output,
            "scheduler:room_degres: no scheduler offers this metric so far; the nearest names are room_degrees, ");
        QCOMPARE(m_output.count("room_degres:"), 1);
        VERIFY_CONTAINS(m_output, "pass --metric api-server:only_here");
        VERIFY_CONTAINS(m_output, "scheduler:late_total: now recorded: counter");
        QVERIFY2(!m_output.contains("scheduler:room_degrees"), qPrintable(m_output));
    }

    void aMetricThatCannotBeReadCostsNoScrapeAndGivesNoFalseRate()
    {
        FakeServer scheduler;
        int scrapes = 0;
        scheduler.on("/metrics", [&](const Call& call) {
            const QByteArray line = "big_total 1000000\n";
            call.answer(200, "# TYPE big_total counter\n" + line.repeated(++scrapes < 4 ? 2 : 1) + fakeScrape(1));
        });
        const auto path = m_folder.filePath("unread.leaseline");
        Leaseline record({"record", "--output", path, "--kubeconfig", m_folder.filePath("config"), "--interval",
                          "200ms", "--scheduler-url", "cp-1=" + scheduler.url(), "--metric", "scheduler:big_total"});
        QVERIFY(eventually([&] { return scrapes >= 10; }, 60));
        record.signal(SIGINT);
        QCOMPARE(record.wait(), 0);
        VERIFY_CONTAINS(record.errors(), "it can't be read: the body gives a series of big_total twice");
        QVERIFY2(!record.errors().contains("malformed"), qPrintable(record.errors()));
        QCOMPARE(Leaseline({"export", path, "--output", path + ".csv"}).wait(), 0);
        const auto csv = readFile(path + ".csv");
        QCOMPARE(lastValuesIn(csv)["scheduler:big_total.cp-1 (1/s)"], "0");
        QVERIFY(!QString(csv).contains(QRegularExpression(",\\d{6}")));
    }

    void checkHasALineForEach()
    {
        const auto json =
            Leaseline(QStringList{"check", "--json"} + connection({"lift_seconds", "wide", "lift", "etcd:x"})).json();
        QStringList states;
        for (const auto& each : json["sources"].toArray()) {
            if (const auto source = each.toObject(); source["route"] == "metric")
                states << source["target"].toString() + ' ' + source["state"].toString();
        }
        QCOMPARE(states, (QStringList{"scheduler:lift_seconds ok", "scheduler:wide limited",
                                      "scheduler:lift not-offered", "etcd:x out-of-reach"}));
        VERIFY_CONTAINS(QJsonDocument(json).toJson(), "the nearest names are lift_seconds, ");
        QCOMPARE(json["ok"], true);
    }

    void lanesAreDrawnWithoutBeingAskedFor()
    {
        const auto picture = [&](const char* name, const QStringList& more) {
            Leaseline run(QStringList{"export", recording(), "--output", m_folder.filePath(name)} + more);
            return run.wait() == 0 ? readFile(m_folder.filePath(name)) : run.errors().toUtf8();
        };
        const auto all = picture("all.svg", {"--lane", "scheduler:wide"});
        for (const char* text : {"scheduler:doors_count, a second", "scheduler:pause_seconds, mean",
                                 "limit: only 100 of its 130 label sets", "no scheduler offered this metric"})
            VERIFY_CONTAINS(all, text);
        const auto one = picture("one.svg", {"--only", "scheduler:lift_seconds_bucket"});
        VERIFY_CONTAINS(one, "cp-1 p99");
        QVERIFY(!one.contains("doors_count"));
        VERIFY_CONTAINS(picture("none.svg", {"--lane", "scheduler:other"}), "scheduler:room_degrees, ");
    }

    void aFaultyFlagIsWrongUsage_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* value, const char* message) {
            QTest::newRow(value) << QStringList{"--metric", value} << message;
        };
        row("go_goroutines", "must be COMPONENT:NAME");
        row("etcd:", "must be COMPONENT:NAME");
        row("kubelet:up", "there is no component \"kubelet\"");
        row("etcd:up{a=\"b\"}", "without labels or patterns");
        row("etcd:up\n", "without labels or patterns");
        QTest::newRow("left out") << QStringList{"--metric", "etcd:up", "--components", "scheduler"}
                                  << "needs etcd in --components";
        QStringList many;
        for (int number = 0; number <= 20; ++number)
            many << "--metric"
                 << "etcd:m" + QString::number(number);
        QTest::newRow("too many") << many << "the limit is 20";
    }

    void aFaultyFlagIsWrongUsage()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, message);
        Leaseline check(QStringList{"check", "--kubeconfig", m_folder.filePath("config")} + arguments);
        QCOMPARE(check.wait(), 2);
        VERIFY_CONTAINS(check.errors(), message);
    }
};

LEASELINE_SUITE(RequestedMetricsTest)
#include "tst_requestedmetrics.moc"
