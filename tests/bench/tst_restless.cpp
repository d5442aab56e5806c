#include "tests/bench/longrun.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/suite.h"

#include <QSocketNotifier>

using namespace leaseline;
using namespace leaseline::test;

/// This is not a benchmark but the cluster that `soak` watches. It runs in a process of its own, so that its memory and
/// sockets don't count. One of its seconds lasts 20 ms. It has 103 nodes and three schedulers with real scrapes. It
/// binds 30 pods a second, fails over every five minutes, and drops every connection every two minutes.
class RestlessCluster : public QObject {
    Q_OBJECT

    static void addNodes(FakeCluster& cluster)
    {
        QJsonArray usage;
        for (int number = 1; number <= 103; ++number) {
            const auto name = number <= 100 ? QString("w-%1").arg(number) : QString("cp-%1").arg(number - 100);
            auto node = fakeNode(name);
            if (number > 100)
                node["metadata"] =
                    QJsonObject{{"name", name}, {"labels", QJsonObject{{"node-role.kubernetes.io/control-plane", ""}}}};
            cluster.nodes.put(node);
            usage << QJsonObject{{"metadata", QJsonObject{{"name", name}}},
                                 {"usage", QJsonObject{{"cpu", "250m"}, {"memory", "1Gi"}}}};
        }
        cluster.on(FakeCluster::usagePath, 200, QJsonDocument(QJsonObject{{"items", usage}}).toJson());
    }

private slots:
    void serve()
    {
        FakeCluster cluster;
        addNodes(cluster);
        const bench::LeaderBodies bodies;
        std::array<FakeServer, 3> schedulers;
        std::array<size_t, 3> secondsLed{};
        int second = 0;
        const auto leader = [&] { return size_t(second / 300 % 3); };
        for (size_t index = 0; index < 3; ++index)
            schedulers.at(index).on("/metrics", [&, index](const Call& call) {
                const bool isDown = (index + 1) % 3 == leader() && second % 300 < 20;
                isDown ? call.socket->abort() : call.answer(200, bodies.at(secondsLed.at(index), index == leader()));
            });

        QTimer clock;
        connect(&clock, &QTimer::timeout, [&] {
            ++secondsLed.at(leader());
            if (second++ % 2 == 0)
                cluster.lead(QString("cp-%1").arg(leader() + 1));
            for (int pod = 0; pod < 30; ++pod) {
                cluster.pods.put(fakePod(QString("pod-%1-%2").arg(second).arg(pod)));
                cluster.startPod(QString("pod-%1-%2").arg(second).arg(pod));
            }
            for (auto* socket : second % 120 == 0 ? cluster.findChildren<QTcpSocket*>() : QList<QTcpSocket*>())
                socket->abort();
        });
        clock.start(20ms);

        const QTemporaryDir folder;
        std::printf("%s %s %s %s\n", qPrintable(writeFile(folder.filePath("config"), cluster.kubeconfig())),
                    qPrintable(schedulers[0].url()), qPrintable(schedulers[1].url()), qPrintable(schedulers[2].url()));
        std::fflush(stdout);
        QEventLoop loop;
        const QSocketNotifier input(0, QSocketNotifier::Read);
        connect(&input, &QSocketNotifier::activated, &loop, &QEventLoop::quit);
        QTimer::singleShot(6min, &loop, &QEventLoop::quit);
        loop.exec();
    }
};

LEASELINE_SUITE(RestlessCluster)
#include "tst_restless.moc"
