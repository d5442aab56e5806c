#include "model/kube/http/channel.h"
#include "tests/support/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QThread>

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// A stream from a fake server, on a clock that moves only when told to.
class HeldStream {
public:
    /// With `certificate`.crt and .key, or else without TLS.
    explicit HeldStream(const QString& certificate)
        : m_credentials(accessWith(certificate), m_clock)
    {
        m_server.on("/stream", [](const Call& call) { call.beginStream(); });
    }

    [[nodiscard]] bool open()
    {
        bool isOpen = false;
        outcome.reset();
        channel.stream({"/stream", 1min},
                       {[&](std::optional<WallTime>) { isOpen = true; },
                        [this](QByteArrayView piece) -> std::optional<kube::Failure> {
                            body += piece;
                            arrivals.push_back(channel.arrival());
                            return std::nullopt;
                        },
                        [this](const auto& failure) { outcome = failure ? failure->detail : "whole"; }});
        if (!eventually([&] { return isOpen; }))
            return false;
        connection()->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        return true;
    }

    void hold(Instant until = stillOpen)
    {
        channel.hold(until);
        QCoreApplication::sendPostedEvents();
    }

    QTcpSocket* connection() const { return m_server.calls().last().socket; }

    void send(const QByteArray& piece) const
    {
        m_server.calls().last().stream(piece);
        connection()->flush();
    }

    /// Returns once the inbox has timed the piece, or has given up and left it to the socket.
    [[nodiscard]] bool sendAndAwait(const QByteArray& piece)
    {
        const auto before = std::pair(foreignLooks.load(), body.size());
        send(piece);
        return eventually([&] { return foreignLooks > before.first || body.size() > before.second || outcome; });
    }

    std::atomic<Duration> time{0s};
    /// At the clock, by other threads.
    std::atomic<int> foreignLooks = 0;
    QByteArray body;
    std::vector<Instant> arrivals;
    std::optional<QString> outcome;

private:
    kube::ClusterAccess accessWith(const QString& certificate)
    {
        if (certificate.isEmpty())
            return m_server.access();
        m_server.useTls(certificate);
        return m_server.access({}, "certificate-authority: " + certificate.toUtf8() + ".crt");
    }

    FakeCluster m_server;
    RunClock m_clock{{[this] {
                          const auto now = time.load();
                          foreignLooks += QThread::currentThread() == m_server.thread() ? 0 : 1;
                          return now;
                      },
                      wallNow}};
    kube::Credentials m_credentials;

public:
    kube::Channel channel{m_credentials};
};

} // namespace

/// A stream that is held back gives what it would have given, and says when each piece came.
class InboxTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<HeldStream> m_stream;
    const QByteArray m_event = QByteArray(300, 'e');

    /// Once the inbox has read, more keeps coming, so that it never stops for quiet.
    bool isToldDespiteNoise(const std::function<bool()>& isTold) const
    {
        if (!eventually([&] { return m_stream->foreignLooks > 0 || isTold(); }))
            return false;
        for (int noise = 0; noise < 200 && !isTold(); ++noise) {
            m_stream->send(m_event);
            QTest::qWait(10);
        }
        return isTold();
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("certificate");
        QTest::newRow("plain") << QString();
        QTest::newRow("TLS") << m_folder.filePath("server");
    }

    void initTestCase()
    {
#ifndef Q_OS_LINUX
        QSKIP("Only Linux holds a stream back");
#endif
        selfSign(m_folder.path(), "server");
    }

    void init()
    {
        QFETCH_GLOBAL(QString, certificate);
        m_stream = std::make_unique<HeldStream>(certificate);
        QVERIFY(m_stream->open());
    }

    void eachPieceKeepsTheTimeOfItsArrival()
    {
        std::vector<Instant> expected;
        int givenLate = 0;
        for (int round = 0; round < 5; ++round) {
            m_stream->hold();
            for (int piece = 0; piece < 4; ++piece) {
                expected.emplace_back(m_stream->time.load());
                QVERIFY(m_stream->sendAndAwait(m_event));
                m_stream->time = m_stream->time.load() + 7ms;
            }
            givenLate += int(expected.size() - m_stream->arrivals.size());
            m_stream->channel.release();
            QVERIFY(m_stream->arrivals == expected);
        }
        QVERIFY(givenLate > 0);
    }

    void noByteIsLostOrMovedAndTheConnectionIsKept()
    {
        QRandomGenerator random(7);
        const QPointer connection = m_stream->connection();
        QByteArray sent;
        for (int answer = 0; answer < 5; ++answer) {
            for (int step = 0; step < 60; ++step) {
                m_stream->hold();
                // The large ones span several reads and TLS records, and now and then overfill the inbox.
                QByteArray piece(random.bounded(1, random.bounded(4) == 0 ? 700000 : 3000), Qt::Uninitialized);
                std::ranges::generate(piece, [&] { return char(random()); });
                sent += piece;
                m_stream->send(piece);
                QThread::usleep(random.bounded(300U));
                if (random.bounded(5) == 0)
                    m_stream->channel.release();
            }
            m_stream->send({});
            QVERIFY(eventually([&] { return m_stream->outcome.has_value(); }));
            QCOMPARE(m_stream->outcome, "whole");
            QVERIFY(m_stream->body == sent);
            QVERIFY(m_stream->open());
        }
        QVERIFY(m_stream->foreignLooks > 20);
        QCOMPARE(m_stream->connection(), connection);
    }

    void theEndOfAnAnswerDoesNotWaitForQuiet()
    {
        // The last event and the end are both there for the inbox's first read.
        m_stream->send(m_event);
        m_stream->send({});
        m_stream->hold();
        QVERIFY(isToldDespiteNoise([&] { return m_stream->outcome == "whole"; }));
    }

    void aPieceAfterTheGivenTimeDoesNotWait()
    {
        m_stream->time = 2s;
        m_stream->send(m_event);
        m_stream->hold(Instant(2s));
        QVERIFY(isToldDespiteNoise([&] { return !m_stream->body.isEmpty(); }));
    }

    void aQuietStreamIsHandedOverUnasked()
    {
        m_stream->hold();
        m_stream->send(m_event);
        QVERIFY(eventually([&] { return m_stream->body == m_event; }));
    }

    void whatCameBeforeABreakIsGivenFirst()
    {
        m_stream->hold();
        m_stream->send(m_event);
        m_stream->connection()->disconnectFromHost();
        QVERIFY(eventually([&] { return m_stream->outcome.has_value(); }));
        QCOMPARE(m_stream->outcome, "connection closed");
        QCOMPARE(m_stream->body, m_event);
        QVERIFY(m_stream->open());
    }

    void givingUpClosesTheConnection()
    {
        const QPointer connection = m_stream->connection();
        m_stream->hold();
        QVERIFY(m_stream->sendAndAwait(m_event));
        m_stream->channel.reset();
        QVERIFY(eventually([&] { return connection.isNull(); }));
        QVERIFY(!m_stream->outcome);
    }
};

LEASELINE_SUITE(InboxTest)
#include "tst_inbox.moc"
