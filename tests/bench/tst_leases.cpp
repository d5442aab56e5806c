#include "tests/bench/measure.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

#include <csignal>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

/// The CPU of `record` beside many election Leases, which are listed and then each renewed once.
class LeasesBench : public QObject {
    Q_OBJECT

    static QJsonObject leaseOf(int number)
    {
        const auto now = QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs);
        return {{"metadata", QJsonObject{{"name", QString("operator-%1").arg(number)}, {"namespace", "kube-system"}}},
                {"spec", QJsonObject{{"holderIdentity", "w-1"},
                                     {"leaseDurationSeconds", 600},
                                     {"acquireTime", "2020-01-01T00:00:00Z"},
                                     {"renewTime", now}}}};
    }

    static void measure(int leases, double& cpuSeconds)
    {
        FakeCluster cluster;
        for (int number = 0; number < leases; ++number)
            cluster.leases.put(leaseOf(number));
        cluster.lead("cp-1");
        const QTemporaryDir folder;
        Leaseline recorder({"record", "--kubeconfig", writeFile(folder.filePath("config"), cluster.kubeconfig()),
                            "--output", folder.filePath("run")});
        QVERIFY(recorder.waitForError("Recording"));
        for (int number = 0; number < leases; ++number) {
            cluster.leases.put(leaseOf(number));
            if (number % (leases / 100) == 0)
                runFor(100ms);
        }
        runFor(3s);
        cpuSeconds = useOf(recorder.pid()).cpuSeconds;
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        printMeasurement(QString("CPU with %1 Leases").arg(leases), cpuSeconds, "s");
    }

private slots:
    void run()
    {
        double few = 0;
        double many = 0;
        measure(5000, few);
        measure(50000, many);
        printAndCheck("ten times the Leases", many / few, "times", 12);
    }
};

LEASELINE_SUITE(LeasesBench)
#include "tst_leases.moc"
