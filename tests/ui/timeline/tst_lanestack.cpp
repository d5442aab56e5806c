#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "ui/timeline/interaction/crosshair.h"
#include "ui/timeline/lanes/lanestack.h"

#include <QPaintEngine>
#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

namespace {

/// A page that keeps the texts and the lines that are drawn on it.
class Spy : public QPaintDevice, private QPaintEngine {
public:
    struct Text {
        QString text;
        QRectF box;
    };

    Spy(const Timeline& timeline, QSize size)
        : QPaintEngine(AllFeatures)
        , m_image(size, QImage::Format_Mono)
    {
        QPainter painter(this);
        LaneStack().paint(painter, QRect({}, size).adjusted(0, 0, -8, 0), {&timeline, timeline.whole()},
                          Theme::light());
    }

    QList<Text> texts;
    /// In the colour of the p99 lines.
    QList<QLineF> lines;

    QList<QRectF> boxesOf(const QString& wanted) const
    {
        QList<QRectF> boxes;
        for (const auto& [text, box] : texts) {
            if (text == wanted)
                boxes << box;
        }
        return boxes;
    }

private:
    QPaintEngine* paintEngine() const override { return const_cast<Spy*>(this); }
    int metric(PaintDeviceMetric which) const override
    {
        return which == PdmWidth    ? m_image.width()
               : which == PdmHeight ? m_image.height()
               : which >= PdmDpiX && which <= PdmPhysicalDpiY
                   ? m_image.logicalDpiX()
                   : QPaintDevice::metric(PdmDevicePixelRatio)
                         * (which == PdmDevicePixelRatioScaled ? int(devicePixelRatioFScale()) : 1);
    }
    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*box*/, const QPixmap& /*pixmap*/, const QRectF& /*source*/) override {}
    void drawPath(const QPainterPath& /*path*/) override {}
    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override
    {
        if (mode == PolylineMode && count == 2 && painter()->pen().color() == Theme::light().text)
            lines << painter()->combinedTransform().map(QLineF(points[0], points[1]));
    }
    void drawTextItem(const QPointF& origin, const QTextItem& item) override
    {
        const QRectF ink = QFontMetricsF(item.font()).tightBoundingRect(item.text()).translated(origin);
        texts << Text{item.text(), painter()->combinedTransform().mapRect(ink)};
    }

    QImage m_image;
};

} // namespace

class LaneStackTest : public QObject {
    Q_OBJECT

    Story m_story;

private slots:
    void initTestCase() { tellFailover(m_story); }

    void showsTheFailoverAndEachGapsCause()
    {
        const Spy page(m_story.timeline(), {1200, 900});
        for (const char* text :
             {"no leader", "unreachable", "scheduler unreachable", "no binds", "HTTP error", "seen by API server"})
            QVERIFY2(!page.boxesOf(text).isEmpty(), text);
        QStringList all;
        for (const auto& each : page.texts)
            all << each.text;
        VERIFY_CONTAINS(all.join(""), "1 · cp-1 → cp-2 · 17 s");
    }

    void noLineCrossesAGapButTheSecondWitness()
    {
        const Spy page(m_story.timeline(), {1200, 900});
        const double inGap = page.boxesOf("no leader").at(0).center().x();
        const double pendingLane = page.boxesOf("Pending pods").at(0).top();
        const auto crossing = [&](double x, bool above) {
            return std::ranges::count_if(page.lines, [&](const QLineF& line) {
                return line.x1() <= x && x < line.x2() && (line.y1() < pendingLane) == above;
            });
        };
        QCOMPARE(crossing(inGap - 200, true), 2);
        QCOMPARE(crossing(inGap, true), 0);
        QCOMPARE(crossing(inGap, false), 1);
    }

    void noTextOverlapsOrLeavesThePage_data()
    {
        QTest::addColumn<QSize>("size");
        QTest::newRow("narrow") << QSize(560, 760);
        QTest::newRow("wide") << QSize(1560, 860);
    }

    void noTextOverlapsOrLeavesThePage()
    {
        QFETCH(QSize, size);
        Story crowded;
        const QStringList hosts{"ip-192-0-2-101.eu-central-1.compute.internal",
                                "ip-192-0-2-102.eu-central-1.compute.internal"};
        crowded.listLease(crowded.leaseOf(hosts[0])).routes(hosts);
        QRandomGenerator random(1);
        for (int change = 1; change <= 50; ++change) {
            const Scheduler leader{.host = hosts[(change - 1) % 2], .leads = true, .attempts = {change, 0, change}};
            crowded.at(crowded.now() + 1)
                .scrape(leader)
                .at(crowded.now() + 1)
                .fail({Source::Scheduler, leader.host}, GapCause(change % 6));
            crowded.at(crowded.now() + 1 + random.bounded(12)).lease(hosts[change % 2]);
            if (change % 3 == 0)
                crowded.mark(crowded.now() - random.bounded(3), "a mark with a text that goes on for some time");
        }
        // Each change has its number in a flag, alone or in a run such as 3–7.
        int numbered = 0;
        for (const auto& each : Spy(crowded.timeline(), size).texts) {
            const auto numbers = QRegularExpression("^(\\d+)(?:–(\\d+))?(?: ·.*| →.*| )?$").match(each.text);
            if (numbers.hasMatch() && each.box.top() > 20 && each.box.top() < 40
                && numbers.captured(1).toInt() == numbered + 1)
                numbered = std::max(numbered + 1, numbers.captured(2).toInt());
        }
        QCOMPARE(numbered, 50);
        for (const char* host : {"ip-192-0-2-101", "ip-192-0-2-102"})
            QVERIFY2(!Spy(crowded.timeline(), size).boxesOf(host).isEmpty(), host);
        for (const auto* story : {&m_story, &crowded}) {
            const auto texts = Spy(story->timeline(), size).texts;
            for (auto one = texts.begin(); one != texts.end(); ++one) {
                QVERIFY2(QRectF({-1, -1}, size).contains(one->box) || one->box.isEmpty(), qPrintable(one->text));
                for (auto other = one + 1; other != texts.end(); ++other)
                    QVERIFY2(!one->box.adjusted(1, 0, -1, 0).intersects(other->box),
                             qPrintable(one->text + " meets " + other->text));
            }
        }
    }

    void marksThatShareAFlagKeepTheirTexts()
    {
        Story story;
        story.at(100).mark(1, "load starts").mark(1.5, "cache cleared");
        QVERIFY(!Spy(story.timeline(), {1200, 900}).boxesOf("load starts · cache cleared").isEmpty());
    }

    void aShortenedHostIsStillToldFromTheOthers()
    {
        const QStringList hosts{"master.zone-a.example.com", "master.zone-b.example.com",
                                "master-2.zone-a.example.com"};
        QCOMPARE(shortHost(hosts[0], hosts), hosts[0]);
        QCOMPARE(shortHost(hosts[2], hosts), "master-2");
        QCOMPARE(shortHost("192.0.2.101:10259", hosts), "192.0.2.101:10259");
    }

    void aNewHolderChangesNoColour()
    {
        Story story;
        story.listLease(story.leaseOf("b")).at(1).lease("b");
        const auto bandColour = [&] {
            QImage image(524, 300, QImage::Format_RGB32);
            image.fill(Qt::white);
            QPainter painter(&image);
            LaneStack stack(Arrangement().only({"leadership"}));
            stack.paint(painter, image.rect(), {&story.timeline(), {Instant(), Instant(1s)}}, Theme::light());
            const auto hosts = {Theme::light().hostColour(0), Theme::light().hostColour(1)};
            for (int y = 0; y < image.height(); ++y) {
                if (std::ranges::count(hosts, image.pixelColor(450, y)) > 0)
                    return image.pixelColor(450, y);
            }
            return QColor();
        };
        const auto before = bandColour();
        QVERIFY(before.isValid());
        auto other = story.at(2).leaseOf("a");
        other.name = "kube-system/kube-controller-manager";
        story.replayLease(other).at(3);
        QCOMPARE(story.timeline().leadership.leases.size(), 2);
        QCOMPARE(bandColour(), before);
    }

    void aGapsLabelLeavesALowLaneRatherThanHideItsLine()
    {
        Story story;
        story.routes({"a"}).alive(Source::Pods);
        for (int second = 1; second <= 100; ++second) {
            story.at(second).pods(1, {second % 2 * 600});
            second == 20 ? story.fail({Source::Scheduler, "a"}, GapCause::Timeout)
                         : story.scrape({"a", -1000, true, {second, 0, 0}});
        }
        const Spy page(story.timeline(), {1200, 600});
        const auto label = page.boxesOf("scheduler timeout").at(0);
        VERIFY_NEAR(label.center().x(), 124 + 0.2 * (1200 - 8 - 124), 10);
        QVERIFY(page.lines.size() > 90);
        for (const auto& line : page.lines)
            QVERIFY(!QRectF(line.p1(), line.p2()).intersects(label));
    }

    void manyShortGapsDoNotPassForOneOutage()
    {
        Story story;
        story.routes({"a"});
        for (int second = 1; second <= 3600; ++second) {
            second % 4 == 0 ? story.at(second).fail({Source::Scheduler, "a"}, GapCause::Timeout)
                            : story.at(second).scrape({"a", -1000, true, {second, 0, 0}});
        }
        const Spy page(story.timeline(), {800, 900});
        QVERIFY(!page.boxesOf("timeout, on and off").isEmpty());
        QVERIFY(page.boxesOf("timeout").isEmpty());
    }

    void aOneSecondSpikeAndGapShowOnScreenInAnHour()
    {
        Story story;
        story.routes({"a"}).alive(Source::Pods);
        for (int second = 1; second <= 3600; ++second) {
            story.at(second).pods(1, {second == 900 ? 500 : second % 3});
            second == 2700 ? story.fail({Source::Scheduler, "a"}, GapCause::Timeout)
                           : story.scrape({"a", -1000, true, {second, 0, 0}});
        }
        QImage image(524, 300, QImage::Format_RGB32);
        image.fill(Qt::white);
        QPainter painter(&image);
        LaneStack(Arrangement().only({"pending"}))
            .paint(painter, image.rect(), {&story.timeline(), story.timeline().whole()}, Theme::light());
        const auto darkestNear = [&](int x) {
            return std::min(
                {qGray(image.pixel(x - 1, 150)), qGray(image.pixel(x, 150)), qGray(image.pixel(x + 1, 150))});
        };
        QVERIFY(darkestNear(124 + 100) < 80);
        QVERIFY(darkestNear(124 + 300) < 215);
        QVERIFY(darkestNear(124 + 250) > 230);
    }

    void aLaneThatIsPartlyScrolledAwayLeavesTheTimeAxisAlone()
    {
        const Scene scene{&m_story.timeline(), m_story.timeline().whole()};
        const auto axisAt = [&](int scroll) {
            QImage image(600, 300, QImage::Format_RGB32);
            image.fill(Qt::white);
            QPainter painter(&image);
            LaneStack stack{Arrangement()};
            stack.paint(painter, image.rect(), scene, Theme::light(), scroll);
            const int top = int(stack.lanesBox().bottom()) + 1;
            return image.copy(0, top, image.width(), image.height() - top);
        };
        const auto first = axisAt(1);
        for (int scroll = 10; scroll < 200; scroll += 10)
            QVERIFY2(axisAt(scroll) == first, QByteArray::number(scroll));
    }

    void theCrosshairStaysInItsRegionAtAnyScale()
    {
        const Scene scene{&m_story.timeline(), m_story.timeline().whole()};
        const QRect box(0, 0, 900, 700);
        for (const double scale : {1.0, 1.25, 1.5}) {
            QImage plain((box.size() + QSize(20, 4)) * scale, QImage::Format_RGB32);
            plain.setDevicePixelRatio(scale);
            plain.fill(Qt::white);
            LaneStack stack{Arrangement()};
            {
                QPainter painter(&plain);
                stack.paint(painter, box, scene, Theme::light());
            }
            for (int tenth = 1; tenth < 10; ++tenth) {
                const Crosshair crosshair(stack, m_story.timeline(), LaneStack::axisIn(box, scene.range),
                                          Instant(scene.range.length() * tenth / 10));
                auto image = plain;
                QPainter painter(&image);
                crosshair.paint(painter, Theme::light(), Qt::black);
                QVERIFY(image != plain);
                painter.setRenderHint(QPainter::Antialiasing, false);
                painter.setClipRegion(crosshair.region());
                painter.drawImage(0, 0, plain);
                QVERIFY2(image == plain, QByteArray::number(scale));
            }
        }
    }
};

LEASELINE_SUITE(LaneStackTest)
#include "tst_lanestack.moc"
