#include "model/kube/http/channel.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// A channel that streams from a fake server.
class OpenStream {
public:
    /// With `certificate`.crt and .key, or else without TLS.
    explicit OpenStream(const QString& certificate)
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
                            return std::nullopt;
                        },
                        [this](const auto& failure) { outcome = failure ? failure->detail : "whole"; }});
        return eventually([&] { return isOpen; });
    }

    QTcpSocket* connection() const { return m_server.calls().last().socket; }

    /// An empty piece ends the answer.
    void send(const QByteArray& piece) const
    {
        m_server.calls().last().stream(piece);
        connection()->flush();
    }

    QByteArray body;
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
    RunClock m_clock;
    kube::Credentials m_credentials;

public:
    kube::Channel channel{m_credentials};
};

} // namespace

/// A streamed answer, such as a watch, with TLS and without.
class StreamsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<OpenStream> m_stream;
    const QByteArray m_event = QByteArray(300, 'e');

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("certificate");
        QTest::newRow("plain") << QString();
        QTest::newRow("TLS") << m_folder.filePath("server");
    }

    void initTestCase() { selfSign(m_folder.path(), "server"); }

    void init()
    {
        QFETCH_GLOBAL(QString, certificate);
        m_stream = std::make_unique<OpenStream>(certificate);
        QVERIFY(m_stream->open());
    }

    void eachPieceIsHandedOverWithoutWaitingForTheNext()
    {
        for (int count = 1; count <= 20; ++count) {
            m_stream->send(m_event);
            QVERIFY(eventually([&] { return m_stream->body == m_event.repeated(count); }));
        }
        QVERIFY(!m_stream->outcome);
    }

    void noByteIsLostOrMovedAndTheConnectionIsKept()
    {
        QRandomGenerator random(7);
        const QPointer connection = m_stream->connection();
        QByteArray sent;
        for (int answer = 0; answer < 5; ++answer) {
            for (int step = 0; step < 60; ++step) {
                // The large pieces span several reads and TLS records, and together overfill the read buffer.
                QByteArray piece(random.bounded(1, random.bounded(4) == 0 ? 700000 : 3000), Qt::Uninitialized);
                std::ranges::generate(piece, [&] { return char(random()); });
                sent += piece;
                m_stream->send(piece);
                if (random.bounded(5) == 0)
                    QCoreApplication::processEvents();
            }
            m_stream->send({});
            QVERIFY(eventually([&] { return m_stream->outcome.has_value(); }));
            QCOMPARE(m_stream->outcome, "whole");
            QVERIFY(m_stream->body == sent);
            QVERIFY(m_stream->open());
        }
        QCOMPARE(m_stream->connection(), connection);
    }

    void whatCameBeforeABreakIsGivenFirst()
    {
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
        m_stream->send(m_event);
        QVERIFY(eventually([&] { return m_stream->body == m_event; }));
        m_stream->channel.reset();
        QVERIFY(eventually([&] { return connection.isNull(); }));
        QVERIFY(!m_stream->outcome);
    }
};

LEASELINE_SUITE(StreamsTest)
#include "tst_streams.moc"
