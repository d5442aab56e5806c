#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "ui/timeline/paint/axes.h"
#include "ui/timeline/paint/decimate.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

/// Where ticks fall, and which points of a series an axis has room for.
class AxesTest : public QObject {
    Q_OBJECT

private slots:
    void ticksFallOnRoundTimesAlsoAfterAStepOfTheClock()
    {
        WallClock clock;
        clock.add(Instant(), Story::wall(7));
        clock.add(Instant(70s), Story::wall(3600 + 11));
        QStringList labels;
        for (const auto& tick : TimeAxis{{Instant(), Instant(120s)}, 0, 400}.ticks(clock))
            labels << tick.label;
        QCOMPARE(labels, (QStringList{"10:00:30", "10:01:00", "11:00:30", "11:01:00"}));
    }

    void countsGetWholeRoundTicks()
    {
        const auto axis = ValueAxis::linear(527, Unit::Count, 3);
        QCOMPARE(axis.ticks().size(), 4);
        QCOMPARE(axis.ticks().back().label, "600");
        QCOMPARE(ValueAxis::linear(0, Unit::Count, 4).ticks().back().label, "1");
        QCOMPARE(ValueAxis::linear(1.5, Unit::Share, 1).ticks().back().label, "150%");
    }

    void onALogarithmicScaleZeroIsNotOne()
    {
        const auto axis = ValueAxis::logarithmic(1, 500, Unit::Count, true, 9);
        QCOMPARE(axis.ticks().front().label, "0");
        QCOMPARE(axis.share(0), 0);
        QVERIFY(axis.share(1) > 0.2);
    }

    void aOneSecondSpikeSurvivesEightHours()
    {
        Series series;
        for (int second = 0; second < 28800; ++second) {
            if (second < 9000 || second >= 9100)
                series.add(Instant(second * 1s), second == 12345 ? 900 : second % 7);
            else
                series.interrupt();
        }
        const auto runs = decimate(series, {{Instant(), Instant(8h)}, 0, 1000});
        QCOMPARE(runs.size(), 2);
        QVERIFY(runs[0].size() + runs[1].size() < 2100);
        QCOMPARE(std::ranges::max(runs[1], {}, &Point::value).time, Instant(12345s));
    }

    void decimationKeepsEveryPeakAndBreakThatAPixelCanShow()
    {
        QRandomGenerator random(1);
        Series series;
        for (int round = 0, second = 0; round < 150; ++round) {
            for (int added = random.bounded(1, 200); added > 0; --added)
                series.addLevel(Instant(++second * 1s), random.bounded(round % 2 == 0 ? 1000 : 2));
            const auto cut = Instant((second - random.bounded(40)) * 1s);
            const auto held = series.valueAt(cut);
            series.cutAfter(cut);
            QCOMPARE(series.valueAt(cut), held);
            second += random.bounded(4) == 0 ? random.bounded(300) : 0;

            const Duration column = random.bounded(1, 120) * 1s;
            const Span range{cut - 50 * column, cut - random.bounded(10) * column};
            const auto runs = decimate(series, {range, 0, double(range.length() / column)});
            const auto points = series.around(range);
            size_t run = 0;
            for (size_t index = 0; index < points.size(); ++index) {
                const auto& point = points[index];
                run += index > 0 && point.startsRun && point.time - points[index - 1].time >= column ? 1 : 0;
                // Within two columns, its run reaches at least as high and as low.
                const auto isPassed = [&](float sign) {
                    return std::ranges::any_of(runs.at(run), [&](const Point& kept) {
                        return std::chrono::abs(kept.time - point.time) < 2 * column
                               && sign * kept.value >= sign * point.value;
                    });
                };
                QVERIFY(isPassed(1) && isPassed(-1));
            }
            QCOMPARE(runs.size(), points.empty() ? 0 : run + 1);
            for (const auto& each : runs) {
                for (const auto& kept : each)
                    QCOMPARE(series.valueAt(kept.time), kept.value);
            }
        }
    }
};

LEASELINE_SUITE(AxesTest)
#include "tst_axes.moc"
