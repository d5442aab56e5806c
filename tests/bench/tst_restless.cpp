#include "tests/support/fakecluster.h"
#include "tests/support/suite.h"

#include <QSocketNotifier>

using namespace leaseline;
using namespace leaseline::test;

/// No benchmark: the cluster that `soak` watches, in a process of its own so that its memory and sockets don't count.
/// Its second is 20 ms. It binds 30 pods in each, fails over every five minutes, and drops every connection every two.
class RestlessCluster : public QObject {
    Q_OBJECT

private slots:
    void serve()
    {
        FakeCluster cluster;
        std::array<FakeServer, 2> schedulers;
        int second = 0;
        const auto leader = [&] { return size_t(second / 300 % 2); };
        for (size_t index = 0; index < 2; ++index)
            schedulers.at(index).on("/metrics", [&, index](const Call& call) {
                const bool isDown = index != leader() && second % 300 < 20;
                isDown ? call.socket->abort() : call.answer(200, fakeScrape(30 * second, index == leader()));
            });

        QTimer clock;
        connect(&clock, &QTimer::timeout, [&] {
            if (second++ % 2 == 0)
                cluster.lead(leader() == 0 ? "cp-1" : "cp-2");
            for (int pod = 0; pod < 30; ++pod) {
                cluster.pods.put(fakePod(QString("pod-%1-%2").arg(second).arg(pod)));
                cluster.pods.remove(QString("pod-%1-%2").arg(second).arg(pod));
            }
            for (auto* socket : second % 120 == 0 ? cluster.findChildren<QTcpSocket*>() : QList<QTcpSocket*>())
                socket->abort();
        });
        clock.start(20ms);

        const QTemporaryDir folder;
        std::printf("%s %s %s\n", qPrintable(writeFile(folder.filePath("config"), cluster.kubeconfig())),
                    qPrintable(schedulers[0].url()), qPrintable(schedulers[1].url()));
        std::fflush(stdout);
        QEventLoop loop;
        const QSocketNotifier input(0, QSocketNotifier::Read);
        connect(&input, &QSocketNotifier::activated, &loop, &QEventLoop::quit);
        QTimer::singleShot(4min, &loop, &QEventLoop::quit);
        loop.exec();
    }
};

LEASELINE_SUITE(RestlessCluster)
#include "tst_restless.moc"
