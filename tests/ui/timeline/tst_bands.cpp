#include "model/report/wording/etcdtext.h"
#include "tests/support/stories/etcdstory.h"
#include "tests/support/suite.h"
#include "ui/timeline/lanes/lanes.h"
#include "ui/timeline/lanes/lanestack.h"
#include "ui/timeline/strips/leadershiplane.h"

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

/// The rows of the leadership lane for etcd and the API servers.
class BandsTest : public QObject {
    Q_OBJECT

    static void probe(Story& story, const char* host, Readiness readiness, const QStringList& checks = {})
    {
        story.add(ReplicaProbed{{Source::ApiServer, host}, Story::instant(story.now()), readiness, checks});
    }

    static QStringList readinessOf(const Story& story)
    {
        QStringList lines;
        for (const auto& each : analysis::apiReadinessIn(story.timeline(), story.timeline().whole()))
            lines << QString::number(toSeconds(each.span.from.time_since_epoch())) + ' ' + report::labelOf(each);
        return lines;
    }

    /// The colours of the bands at that time, from the top.
    static QList<QColor> bandsAt(const Timeline& timeline, Instant time, const QList<QColor>& known)
    {
        QImage image(1000, 300, QImage::Format_RGB32);
        image.fill(Qt::white);
        QPainter painter(&image);
        LaneStack stack(Arrangement().only({"leadership"}));
        stack.paint(painter, image.rect(), {&timeline, timeline.whole()}, Theme::light());
        const int x = int(LaneStack::axisIn(image.rect(), timeline.whole()).x(time));
        QList<QColor> found;
        for (int y = 1; y < image.height(); ++y) {
            if (const auto colour = image.pixelColor(x, y);
                known.contains(colour) && colour != image.pixelColor(x, y - 1))
                found << colour;
        }
        return found;
    }

private slots:
    void eachReplicaThatIsNotReadyIsNamedWithItsCheck()
    {
        Story story;
        probe(story.add(ApiProbed{}).at(0.2), "cp-1", Readiness::Ready);
        probe(story.at(0.3), "cp-2", Readiness::Ready);
        probe(story.at(10), "cp-2", Readiness::NotReady, {"etcd"});
        probe(story.at(20), "cp-1", Readiness::NotReady, {"etcd"});
        probe(story.at(30), "cp-1", Readiness::Ready);
        probe(story, "cp-2", Readiness::Silent);
        probe(story.at(40), "cp-2", Readiness::Unseen);
        probe(story.at(50), "cp-2", Readiness::Ready);
        QCOMPARE(readinessOf(story.at(60)), (QStringList{"0 2 of 2 ready", "10 cp-2 not ready: etcd · 1 of 2 ready",
                                                         "20 all 2 not ready: etcd", "30 cp-2 silent · 1 of 2 ready",
                                                         "40 1 of 2 ready · cp-2 out of sight", "50 2 of 2 ready"}));
        QCOMPARE(LeadershipLane().readAt(story.timeline(), Instant(25s)).at(0).text,
                 "API servers: all 2 not ready: etcd");
        QVERIFY(LeadershipLane().readAt(story.timeline(), Instant(5s)).empty());
    }

    void atTheFrontDoorOnlyA500SaysNotReady()
    {
        Story story;
        const auto failWith = [&](int status, const QStringList& checks) {
            story.add(SourceFailed{.target = Target::only(Source::ApiServer),
                                   .cause = GapCause::HttpError,
                                   .since = Story::instant(story.now()),
                                   .status = status,
                                   .reasons = checks});
        };
        story.add(ApiProbed{}).at(10);
        failWith(500, {"etcd"});
        story.at(20).add(ApiProbed{Instant(20s)}).at(30);
        failWith(502, {});
        QCOMPARE(readinessOf(story.at(40)), (QStringList{"0 ready", "10 not ready: etcd", "20 ready"}));
    }

    void etcdStandsAboveTheApiServersAndTheScheduler()
    {
        EtcdStory story;
        auto lease = story.leaseOf("cp-3");
        lease.durationSeconds = 1000;
        story.listLease(lease).add(ApiProbed{});
        story.scrapeUntil(20).elect(2).scrapeUntil(40);
        for (const int number : {1, 2, 3})
            story.member(number).silence = GapCause::Timeout;
        const auto& timeline = story.scrapeUntil(60).timeline();
        const auto& theme = Theme::light();
        const QList<QColor> all{theme.hostColour(0), theme.hostColour(1), theme.hostColour(2), theme.grey};
        QCOMPARE(bandsAt(timeline, Instant(17s), all), (QList{all[0], theme.grey, all[2]}));
        QCOMPARE(bandsAt(timeline, Instant(35s), all), (QList{all[1], theme.grey, all[2]}));
        QCOMPARE(bandsAt(timeline, Instant(58s), all.first(3)), QList{all[2]});
    }

    void aComponentThatWasNeverSeenTakesNoRow()
    {
        EtcdStory story;
        const auto heightFor = [](const Timeline& timeline) { return LeadershipLane().room({&timeline}).leastHeight; };
        const double without = heightFor(story.timeline());
        QCOMPARE(without, heightFor(Timeline()));
        QVERIFY(heightFor(story.scrapeUntil(4).timeline()) > without);
    }

    void theSizeLaneHasTheQuotaOrSaysThatTheApiServerStandsIn()
    {
        const auto contentOf = laneKind("etcd-size")->chart.value().content;
        EtcdStory members;
        QCOMPARE(std::get<1>(contentOf(members.scrapeUntil(4).timeline()).objectives.at(0)), "quota 2 GiB");
        EtcdStory hidden(0);
        hidden.add(Scraped{
            Target::apiMetrics(), {}, {}, parseScrape("apiserver_storage_size_bytes 4096\n", Source::ApiServer)});
        const auto content = contentOf(hidden.timeline());
        QCOMPARE(content.title, "etcd size, as the API server sees it");
        QCOMPARE(content.lines.size(), 1);
        QVERIFY(content.objectives.empty());
    }
};

LEASELINE_SUITE(BandsTest)
#include "tst_bands.moc"
