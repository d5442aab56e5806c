#include "tests/support/suite.h"
#include "ui/timeline/interaction/viewrange.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::ui;

class ViewRangeTest : public QObject {
    Q_OBJECT

private slots:
    void aYoungLiveViewAlwaysHoldsSomeData()
    {
        ViewRange range;
        range.setRun(Instant(10s), true);
        range.show({Instant(40s), Instant(45s)});
        QCOMPARE(range.subject().length(), ViewRange::shortest);
    }

    void theViewStaysInsideTheRunAndEveryStepCanBeUndone()
    {
        QRandomGenerator random(1);
        ViewRange range;
        range.reset(5min);
        range.setRun(Instant(1h), true);
        const auto anyTime = [&] { return Instant(std::chrono::seconds(random.bounded(-4000, 8000))); };
        std::vector<Span> trail;
        connect(&range, &ViewRange::moved, this, [&] { trail.push_back(range.shown()); });
        const auto first = range.shown();
        for (int step = 0; step < 150; ++step) {
            const std::array<std::function<void()>, 5> moves{
                [&] { range.zoom(std::pow(10, random.bounded(8.0) - 4), anyTime()); },
                [&] { range.pan(anyTime().time_since_epoch()); },
                [&] {
                    range.show({anyTime(), anyTime()});
                },
                [&] { range.follow(); }, [&] { range.zoom(random.bounded(3.0)); }};
            moves.at(random.bounded(5))();
            range.endGesture();
            const auto shown = range.shown();
            QVERIFY(shown.from >= Instant() && shown.to <= Instant(1h) && shown.length() >= ViewRange::shortest);
        }
        range.disconnect(this);
        QVERIFY(trail.size() > 80);
        for (auto expected = trail.rbegin(); expected != trail.rend(); ++expected, range.back())
            QCOMPARE(range.shown(), *expected);
        QCOMPARE(range.shown(), first);
    }
};

LEASELINE_SUITE(ViewRangeTest)
#include "tst_viewrange.moc"
