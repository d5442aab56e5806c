#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QImage>

#include <csignal>
#include <sys/resource.h>

using namespace leaseline;
using namespace leaseline::test;

/// The real program: its exit statuses, its streams and its files.
class CommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_recording = m_folder.filePath("story.leaseline");
    FakeCluster m_cluster;
    QString m_kubeconfig;

    QStringList record(const QString& name) const
    {
        return {"record", "--kubeconfig", m_kubeconfig, "--output", m_folder.filePath(name)};
    }
    WallTime endOf(const QString& name) const
    {
        return timeOf(summaryOf(m_folder.filePath(name)).value("range")["to"]);
    }

private slots:
    void initTestCase()
    {
        Story story;
        tellFailover(story);
        story.writeTo(m_recording);
        m_cluster.lead("cp-1");
        m_kubeconfig = writeFile(m_folder.filePath("kubeconfig"), m_cluster.kubeconfig());
    }

    void answers_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("text");
        const auto row = [](const char* arguments, int status, const char* text) {
            QTest::newRow(arguments) << status << text;
        };
        row("--version", 0, "leaseline " LEASELINE_VERSION "\n");
        row("--help", 0, "leaseline summary FILE");
        row("export --help", 0, "--scale NUMBER");
        row("summary FILE", 0, "lease expired · 17 s without a leader");
        row("summary FILE --from 1m --to 2030-01-01T11:01:30+01:00", 0, "10:01:00 to 10:01:30 UTC");
        row("--no-such-flag", 2, "no-such-flag");
        row("sumary FILE", 2, "neither a command nor a file");
        row("summary", 2, "needs a recording");
        row("summary FILE FILE", 2, "one argument too many");
        row("summary FILE --from yesterday", 2, "--from must be a time such as 2030-01-01T10:00:00.000Z");
        row("summary FILE --from 1h", 2, "leave nothing of the recording");
        row("summary DIR/gone.leaseline", 1, "no such file");
        row("summary DIR/kubeconfig", 1, "not a Leaseline recording");
        row("record", 2, "needs --output");
        row("record --output DIR/new --duration 10", 2, "--duration must be a time with a unit");
        row("record --output DIR/new --interval 0s", 2, "--interval");
        row("record --output DIR/new --api-interval 10", 2, "--api-interval must be a time with a unit");
        row("check --components etcd,kubelet", 2, "no \"kubelet\". Give all, or some of scheduler,");
        row("check --components ,", 2, "--components is empty");
        row("check --components etcd --api-metrics", 2, "needs api-server in --components");
        row("check --kubeconfig DIR/kubeconfig --components Scheduler,api-server", 0, "left out by --components");
        row("record --output DIR/new --lease mine", 2, "NAMESPACE/NAME");
        row("record --output DIR/new --scheduler-url cp-1", 2, "[HOST=]URL");
        row("record --output DIR/new", 1, "No kubeconfig at");
        row("record --output DIR/new --kubeconfig DIR/kubeconfig --context other", 1,
            "Choose one with --context: fake");
        row("record --output FILE --kubeconfig DIR/kubeconfig", 1, "never overwrites");
        row("record --output DIR/gone/new --kubeconfig DIR/kubeconfig", 1, "Can't create");
        row("check --kubeconfig DIR/kubeconfig", 0, "not-exposed");
        row("export FILE", 2, "needs --output");
        row("export FILE --output DIR/new.png --size big", 2, "WIDTHxHEIGHT");
        row("export FILE --output DIR/new.png --scale nan", 2, "--scale");
        row("export FILE --output DIR/new.png --theme blue", 2, "light or dark");
        row("export FILE --output DIR/gone/new.png", 1, "Can't write");
        row("export FILE --output DIR/new.gif", 2, "ending in .png");
        row("export FILE --output FILE --format csv", 2, "the recording itself");
        row("export FILE --output DIR/new.png --only speed", 2, "must be one of phases");
        row("export FILE --output DIR/new --format clusterloader2 --name ../a", 2, "only letters");
        row("export FILE --output DIR/new --format clusterloader2 --from 42s --to 55s", 1, "could only say 0");
        row("summary FILE --markdown", 0, "## Coverage");
        row("summary FILE --markdown --json", 2, "exclude each other");
        row("summary FILE --time-zone America/St_Johns", 0, "06:30:00 to 06:32:00 UTC-03:30");
        row("summary FILE --time-zone Mars", 2, "--time-zone must be");
        row("summary FILE --require nodes.ready==1", 0, "PASS  nodes.ready==1  (it is 1; coverage: nodes 100%)");
        row("summary FILE --require nodes.redy==1", 2, "there is no key redy");
        row("mark FILE", 2, "needs the mark's TEXT");
        row("mark FILE late", 1, "Give the mark's time with --at");
        row("mark FILE late --at 1h", 2, "outside the recording");
        row("mark FILE absent --remove", 1, "No mark has that text");
        row("mark DIR/new text", 1, "no such file");
        row("mark DIR/kubeconfig text", 1, "not a Leaseline recording");
        row("compare FILE", 2, "needs a second FILE");
        row("compare FILE FILE --json", 0, "\"difference\": 0");
        row("compare FILE FILE --to 30s --align failover", 1, "has no failover");
        row("record --output DIR/new sleep 1", 2, "comes last");
        row("record --output DIR/new -- no-such-program", 1, "There is no program");
        row("FILE", 1, "needs a display");
    }

    void answers()
    {
        QFETCH(int, status);
        QFETCH(QString, text);
        const auto before = readFile(m_recording);
        Leaseline program(QString(QTest::currentDataTag())
                              .split(' ')
                              .replaceInStrings("FILE", m_recording)
                              .replaceInStrings("DIR", m_folder.path()));
        QCOMPARE(program.wait(), status);
        VERIFY_CONTAINS(status == 0 ? program.output() : program.errors(), text);
        QCOMPARE(status == 0 ? program.errors() : program.output(), "");
        QCOMPARE(readFile(m_recording), before);
        QCOMPARE(QDir(m_folder.path()).entryList({"new*"}), QStringList());
    }

    void exportsAtAnySizeAndScale()
    {
        const auto path = m_folder.filePath("picture.png");
        QCOMPARE(
            Leaseline({"export", m_recording, "--output", path, "--size", "800x500", "--scale", "2", "--theme", "dark"})
                .wait(),
            0);
        QCOMPARE(QImage(path).size(), QSize(1600, 1000));
        QVERIFY(QImage(path).pixelColor(1, 1).lightness() < 60);
    }

    void writesEachKindOfFile()
    {
        for (const auto& [name, start] :
             {std::pair("a.pdf", "%PDF"), {"a.svg", "<?xml"}, {"a.html", "<!DOCTYPE"}, {"a.md", "# "}}) {
            for (const auto& command : {QStringList{"export", m_recording}, {"compare", m_recording, m_recording}}) {
                const auto path = m_folder.filePath(command.first() + name);
                QCOMPARE(Leaseline(command + QStringList{"--output", path}).wait(), 0);
                QVERIFY2(readFile(path).startsWith(start), qPrintable(path));
            }
        }
        const QDir folder(m_folder.filePath("pipeline/run"));
        QCOMPARE(Leaseline({"export", m_recording, "--format", "clusterloader2", "--output", folder.path(), "--name",
                            "load", "--to", "30s"})
                     .wait(),
                 0);
        QCOMPARE(folder.entryList(QDir::Files), (QStringList{"APIAvailability_load_2030-01-01T10:00:30Z.json",
                                                             "SchedulingMetrics_load_2030-01-01T10:00:30Z.json",
                                                             "SchedulingThroughput_load_2030-01-01T10:00:30Z.json"}));
    }

    void checkFailsWhenTheApiServerIsDown()
    {
        const auto kubeconfig = writeFile(m_folder.filePath("closed"), FakeCluster().kubeconfig());
        Leaseline check({"check", "--json", "--kubeconfig", kubeconfig});
        const auto api = matching(check.json().value("sources"), {{"source", "api-server"}}).value(0);
        QCOMPARE(check.wait(), 1);
        QCOMPARE(api.keys(), (QStringList{"address", "detail", "isFault", "ok", "route", "source", "state", "target"}));
        QCOMPARE(api["ok"], false);
        QCOMPARE(api["isFault"], true);
        VERIFY_CONTAINS(api["detail"].toString(), "connection refused");
    }

    void checkEndsAfterASignInThatOutlastsItsRequests()
    {
        const auto plugin = writeFile(m_folder.filePath("plugin"),
                                      "sleep 6; echo '{\"kind\":\"ExecCredential\",\"apiVersion\":"
                                      "\"client.authentication.k8s.io/v1\",\"status\":{\"token\":\"t\"}}'");
        selfSign(m_folder.path(), "slow");
        FakeCluster cluster;
        cluster.useTls(m_folder.filePath("slow"));
        const auto user =
            "exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: sh, args: [" + plugin
            + "]}";
        const auto kubeconfig = writeFile(m_folder.filePath("slow.yaml"),
                                          cluster.kubeconfig(user.toUtf8(), "certificate-authority: slow.crt"));
        QCOMPARE(Leaseline({"check", "--kubeconfig", kubeconfig}).wait(40), 0);
    }

    void aPodSelectorIsNamedBesideTheFigures()
    {
        QCOMPARE(Leaseline(record("some") + QStringList{"--pod-selector", "app=load", "--duration", "1s"}).wait(), 0);
        QCOMPARE(summaryOf(m_folder.filePath("some")).value("cluster")["podSelector"], "app=load");
        Leaseline text({"summary", m_folder.filePath("some")});
        QCOMPARE(text.wait(), 0);
        VERIFY_CONTAINS(text.output(), "only pods with app=load");
    }

    void recordEndsByItself()
    {
        Leaseline recorder(record("timed") + QStringList{"--duration", "1s"});
        QCOMPARE(recorder.wait(), 0);
        QVERIFY(recorder.errors().contains(QRegularExpression("^Recording", QRegularExpression::MultilineOption)));
        QCOMPARE(summaryOf(m_folder.filePath("timed")).value("cluster")["context"], "fake");
    }

    void afterAKillAllButTheLastTwoSecondsOpen()
    {
        Leaseline recorder(record("killed"));
        QVERIFY(recorder.waitForError("Recording"));
        QTest::qWait(3700);
        const auto killed = std::chrono::system_clock::now();
        recorder.signal(SIGKILL);
        QCOMPARE(recorder.wait(), -1);
        QVERIFY(endOf("killed") >= killed - 2s);
    }

    void aRecordingGoesOnInAFolderThatItsCommandRenames()
    {
        QVERIFY(QDir(m_folder.path()).mkdir("before"));
        Leaseline recorder(record("before/run")
                           + QStringList{"--", "sh", "-c", "cd \"$0\"; mv before after; sleep 2", m_folder.path()});
        QCOMPARE(recorder.wait(), 0);
        QVERIFY2(!recorder.errors().contains("Can't"), qPrintable(recorder.errors()));
        VERIFY_CONTAINS(recorder.errors(), "before/run was moved. The recording goes on in ");
        VERIFY_CONTAINS(recorder.errors(), "/after/run: ");
        Leaseline summary({"summary", m_folder.filePath("after/run"), "--from", "start", "--to", "end", "--json"});
        const auto json = summary.json();
        QVERIFY(timeOf(json["range"]["to"]) - timeOf(json["range"]["from"]) >= 2s);
        QCOMPARE(json["coverage"]["leases"], 1);
    }

    void aPluginThatKubercForbidsDoesNotRun()
    {
        const auto ran = m_folder.filePath("ran");
        const auto kubeconfig = m_cluster
                                    .kubeconfig("exec: {apiVersion: client.authentication.k8s.io/v1beta1, "
                                                "command: touch, args: ["
                                                + ran.toUtf8() + "]}")
                                    .replace("http:", "https:");
        const QStringList check{"check", "--kubeconfig", writeFile(m_folder.filePath("plugin"), kubeconfig)};
        const auto kuberc =
            writeFile(m_folder.filePath("kuberc"), "{apiVersion: kubectl.config.k8s.io/v1beta1, "
                                                   "kind: Preference, credentialPluginPolicy: DenyAll}");
        Leaseline refused(check, {"KUBERC=" + kuberc});
        QCOMPARE(refused.wait(), 1);
        VERIFY_CONTAINS(refused.errors(), "plugin touch may not run, because of " + kuberc);
        QVERIFY(!QFile::exists(ran));
        QCOMPARE(Leaseline(check, {"KUBERC=off"}).wait(), 1);
        QVERIFY(QFile::exists(ran));
    }

    void anEscapeInANameOrAnArgumentStaysText()
    {
        const QString name = QString("a\x1b[2J\r") + QChar(0x9b) + QChar(0x202e) + "\nb";
        const auto copy = m_folder.filePath(name + ".leaseline");
        QVERIFY(QFile::copy(m_recording, copy));
        for (const auto& arguments : QList<QStringList>{{"summary", name},
                                                        {"summary", copy, name},
                                                        {name},
                                                        {"summary", "--" + name},
                                                        {"check"},
                                                        {"mark", copy, "late"},
                                                        {"export", copy, "--output", m_folder.filePath(name + ".csv")},
                                                        record(name + ".leaseline"),
                                                        record(name) + QStringList{"--duration", "1s"}}) {
            Leaseline program(arguments, {"KUBECONFIG=" + QString(name).remove('\n')});
            QVERIFY(program.wait() >= 0);
            VERIFY_CONTAINS(program.errors(), "a\\u001b[2J\\u000d\\u009b\\u202e");
            QVERIFY2(!program.errors().contains(QChar(0x1b)) && !program.errors().contains("\nb"),
                     qPrintable(program.errors()));
        }
    }

    void aFullDiskIsToldAndLosesNothingOnceThereIsRoom_data()
    {
        QTest::addColumn<bool>("roomAgain");
        QTest::newRow("freed") << true;
        QTest::newRow("stays full") << false;
    }

    void aFullDiskIsToldAndLosesNothingOnceThereIsRoom()
    {
        QFETCH(bool, roomAgain);
        const QString name = QTest::currentDataTag();
        Leaseline recorder(record(name) + QStringList{"--interval", "100ms", "--usage-interval", "100ms"});
        QVERIFY(recorder.waitForError("Recording"));
        QVERIFY(eventually([&] { return summaryOf(m_folder.filePath(name)).value("coverage")["leases"] == 1; }));
        // A limit on the file's size makes writes fail as a full disk does, and needs no root.
        rlimit limit{roomAgain ? rlim_t(QFileInfo(m_folder.filePath(name)).size()) : 1024, RLIM_INFINITY};
        QCOMPARE(prlimit(pid_t(recorder.pid()), RLIMIT_FSIZE, &limit, nullptr), 0);
        QVERIFY(recorder.waitForError("Can't write"));
        m_cluster.lead(roomAgain ? "cp-2" : "cp-3");
        QVERIFY(recorder.waitForError(roomAgain ? "→ cp-2" : "→ cp-3"));
        if (roomAgain) {
            limit.rlim_cur = RLIM_INFINITY;
            QCOMPARE(prlimit(pid_t(recorder.pid()), RLIMIT_FSIZE, &limit, nullptr), 0);
            QVERIFY(recorder.waitForError("nothing was lost"));
        }
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), roomAgain ? 0 : 1);
        const auto summary = summaryOf(m_folder.filePath(name));
        QCOMPARE(summary["coverage"]["leases"], 1);
        QCOMPARE(matching(summary["leadershipChanges"]).size(), roomAgain ? 1 : 0);
    }
};

LEASELINE_SUITE(CommandsTest)
#include "tst_commands.moc"
