#include "model/kube/http/gunzip.h"
#include "model/kube/http/httpreader.h"
#include "model/kube/limits.h"
#include "model/kube/quantity.h"
#include "model/kube/watch/listreader.h"
#include "tests/support/fakes/fakeserver.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::kube;

namespace {

QJsonValue randomValue(QRandomGenerator& random, int depth)
{
    static const QStringList texts{"items", "]}", "{[\"", "\\", "\\\"", "a,b", "é\n", ""};
    const auto text = [&] { return texts[random.bounded(texts.size())]; };
    const int kind = random.bounded(depth > 0 ? 4 : 2);
    if (kind < 2)
        return kind == 0 ? QJsonValue(text()) : QJsonValue(random.bounded(100));
    QJsonArray array;
    QJsonObject object;
    for (int count = random.bounded(4); count > 0; --count)
        kind == 2 ? array.append(randomValue(random, depth - 1))
                  : void(object.insert(text(), randomValue(random, depth - 1)));
    return kind == 2 ? QJsonValue(array) : QJsonValue(object);
}

QList<QByteArray> randomPieces(QRandomGenerator& random, const QByteArray& bytes, int longest)
{
    QList<QByteArray> pieces;
    for (qsizetype start = 0; start < bytes.size(); start += pieces.last().size())
        pieces << bytes.mid(start, 1 + random.bounded(longest));
    return pieces;
}

} // namespace

class ParsersTest : public QObject {
    Q_OBJECT

private slots:
    void readsQuantities()
    {
        for (const auto& [text, value] : {std::pair("750k", 750000.0),
                                          {"750Ki", 768000},
                                          {"1.5Gi", 1610612736},
                                          {"4096000m", 4096},
                                          {"250000000n", 0.25},
                                          {"420u", 0.00042},
                                          {"64e6", 64e6},
                                          {"2E", 2e18},
                                          {"1E3", 1000},
                                          {"0", 0}})
            QCOMPARE(parseQuantity(text).value(), value);
        for (const char* text : {"12xyz", "", "Ki", "1e3k", "nan", "inf", "1e999", "1 "})
            QVERIFY2(!parseQuantity(text), text);
    }

    void splitsAnyListHoweverItArrives()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 300; ++round) {
            QJsonArray items;
            for (int count = random.bounded(5); count > 0; --count)
                items << QJsonObject{{"items", randomValue(random, 3)}};
            QJsonObject list{{"a", randomValue(random, 3)}, {"items", items}, {"z", randomValue(random, 3)}};
            ListSplitter splitter;
            QJsonArray found;
            const auto text =
                QJsonDocument(list).toJson(round % 2 == 0 ? QJsonDocument::Compact : QJsonDocument::Indented);
            for (const auto& piece : randomPieces(random, text, 20))
                QVERIFY(!splitter.feed(piece, [&](QByteArrayView item) {
                    found << QJsonDocument::fromJson(item.toByteArray()).object();
                    return std::nullopt;
                }));
            QCOMPARE(found, items);
            list["items"] = QJsonArray();
            QCOMPARE(QJsonDocument::fromJson(splitter.envelope()).object(), list);
        }
    }

    void splitsLinesHoweverTheyArrive()
    {
        QRandomGenerator random(2);
        for (int round = 0; round < 50; ++round) {
            LineSplitter splitter;
            QByteArrayList lines;
            for (const auto& piece : randomPieces(random, "{\"a\":1}\n\n{\"b\":2}\n{\"half", 6))
                QVERIFY(!splitter.feed(piece, [&](QByteArrayView line) {
                    lines << line.toByteArray();
                    return std::nullopt;
                }));
            QCOMPARE(lines, (QByteArrayList{"{\"a\":1}", "{\"b\":2}"}));
        }
    }

    void refusesWhatIsNoList_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("detail");
        QTest::newRow("HTML") << QByteArray("<html>{}</html>") << "not a JSON object";
        QTest::newRow("cut") << QByteArray(R"({"items":[{"a":1},{"a")") << "not a JSON object";
        QTest::newRow("another object") << QByteArray(R"({"login":"please"})") << "not a list";
        QTest::newRow("deep") << R"({"items":[{"a":)" + QByteArray(200, '[') << "limit of 100 levels";
        QTest::newRow("large item") << "{\"items\":[{\"a\":\"" + QByteArray(limits::objectBytes, 'x')
                                    << "limit of 8 MiB";
    }

    void refusesWhatIsNoList()
    {
        QFETCH(QByteArray, body);
        QFETCH(QString, detail);
        ListReader reader([](const Json&) {});
        auto failure = reader.feed(body);
        if (const auto page = reader.finish(); !failure && !page)
            failure = page.error();
        QCOMPARE(failure.value().fault, Fault::Malformed);
        VERIFY_CONTAINS(failure->detail, detail);
        QCOMPARE(failure->tooLarge, body.size() > limits::objectBytes);
    }

    void inflatesHoweverTheBytesArrive()
    {
        QRandomGenerator random(3);
        const QByteArray original = QByteArray(65536, 'a') + QByteArray("0123456789").repeated(30000);
        for (const int longest : {1, 7, 100000}) {
            Gunzip gunzip;
            QByteArray inflated;
            for (const auto& piece : randomPieces(random, test::gzip(original) + test::gzip("more"), longest))
                QVERIFY(gunzip.feed(piece, [&](QByteArrayView bytes) { return !(inflated += bytes).isEmpty(); }));
            QVERIFY(gunzip.isComplete());
            QCOMPARE(inflated, original + "more");
        }
        QVERIFY(!Gunzip().feed("not gzip", [](QByteArrayView) { return true; }));
    }

    void namesTheChecksThatFail()
    {
        const auto failure =
            failureFromStatus(500, "[+]ping ok\n[-]etcd failed: reason withheld\n[-]informer-sync failed\n");
        QCOMPARE(failure.detail, "500 not ready: etcd, informer-sync");
        QCOMPARE(failure.failedChecks, (QStringList{"etcd", "informer-sync"}));
    }

    void givesTheServersReasonAsFields()
    {
        const auto anonymous = failureFromStatus(403, "User \"system:anonymous\"\ncannot get");
        QVERIFY(anonymous.anonymous);
        QCOMPARE(anonymous.serverMessage, "User \"system:anonymous\" cannot get");
        QVERIFY(!failureFromStatus(403, "User \"jo\" cannot get").anonymous);
        QCOMPARE(failureFromStatus(502, "<html>Bad Gateway</html>").serverMessage, "");
        QCOMPARE(failureFromStatus(504, R"({"details":{"causes":[{"reason":"ResourceVersionTooLarge"}]}})").causes,
                 QStringList("ResourceVersionTooLarge"));
    }

    void httpIsReadAtAnyCut_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("read");
        const auto row = [](const char* name, QByteArray bytes, const char* read) {
            QTest::newRow(name) << bytes.replace('|', "\r\n") << read;
        };
        row("sized", "HTTP/1.1 200 OK|content-LENGTH: 3||abc", "200 abc whole usable");
        row("chunks", "HTTP/1.1 200 OK|Transfer-Encoding: chunked||2;x=1|ab|A|0123456789|0|T: 1||",
            "200 ab0123456789 whole usable");
        row("interim", "HTTP/1.1 103 Hints|Content-Length: 9||HTTP/1.1 204||", "204  whole usable");
        row("closing", "HTTP/1.1 503 No|Connection: close|Content-Length: 0||", "503  whole");
        row("no length", "HTTP/1.0 200 OK||abc", "200 abc");
        row("cut", "HTTP/1.1 200 OK|Content-Length: 9||abc", "200 abc");
        row("too much", "HTTP/1.1 200 OK|Content-Length: 1||abc", "200 a whole");
        row("TLS", "\x15\x03\x01", "refused");
        row("negative", "HTTP/1.1 200 OK|Content-Length: -1||", "refused");
        row("huge chunk", "HTTP/1.1 200 OK|Transfer-Encoding: chunked||fffffffffffffffff|", "refused");
        row("long chunk", "HTTP/1.1 200 OK|Transfer-Encoding: chunked||1|ab|", "refused");
        row("endless head", "HTTP/1.1 200 OK|" + QByteArray("A: b|").repeated(50000), "refused");
    }

    void httpIsReadAtAnyCut()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, read);
        for (qsizetype cut = 0; cut<std::min<qsizetype>(bytes.size(), 100); cut += bytes.size()> 100 ? 50 : 1) {
            kube::HttpReader reader;
            QString seen;
            const kube::HttpReader::Handlers handlers{
                [&] { seen += QString::number(reader.status()) + ' '; },
                [&](QByteArrayView piece) { return !(seen += piece.toByteArray()).isEmpty(); }};
            const bool isRefused = reader.feed(bytes.first(cut), handlers) || reader.feed(bytes.sliced(cut), handlers);
            QCOMPARE(isRefused ? "refused"
                               : seen + (reader.isComplete() ? " whole" : "")
                                     + (reader.leavesConnectionUsable() ? " usable" : ""),
                     read);
        }
    }
};

LEASELINE_SUITE(ParsersTest)
#include "tst_parsers.moc"
