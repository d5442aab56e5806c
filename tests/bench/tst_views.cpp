#include "model/feed/filefeed.h"
#include "tests/bench/measure.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

/// Frames of each view, over eight hours of the whole plane: the demo's series, incidents and bottlenecks, repeated.
class ViewsBench : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    static void repeatSeries(Timeline& timeline, Duration period, int times)
    {
        for (auto& [id, family] : timeline.families) {
            for (auto& [name, series] : family.series) {
                const auto once = series;
                for (int round = 1; round < times; ++round) {
                    for (const auto& point : once.points()) {
                        if (point.startsRun)
                            series.interrupt();
                        series.add(point.time + round * period, point.value, point.aboveTopBucket);
                    }
                }
            }
        }
        timeline.end = Instant(times * period);
    }

    static report::Happenings repeated(const report::Happenings& once, Duration period, int times)
    {
        report::Happenings all;
        for (int round = 0; round < times; ++round) {
            for (auto each : once) {
                each.span = {each.span.from + round * period, each.span.to + round * period};
                all.push_back(each);
            }
        }
        return all;
    }

private slots:
    void run()
    {
        const auto demo = feed::loadRecording(
            writeFile(m_folder.filePath("demo"), readFile(LEASELINE_SOURCE_DIR "/resources/demo.leaseline")));
        VERIFY_OK(demo);
        const auto timeline = std::make_shared<Timeline>((*demo)->timeline());
        const Duration period = timeline->whole().length();
        const int times = int(8h / period) + 1;
        const auto happenings =
            std::make_shared<const report::Happenings>(repeated(report::happeningsOf(*timeline), period, times));
        repeatSeries(*timeline, period, times);

        ui::ViewRange range;
        range.setRun(timeline->end, false);
        ui::TimelineView view(ui::Theme::light(), range);
        // As in a window of 1600x1000.
        view.resize(1220, 790);
        view.showTimeline(timeline);
        view.showHappenings(happenings);
        view.show();
        for (const auto& each : report::views) {
            view.arrange(ui::Arrangement(each.view));
            QTest::qWait(200);
            std::vector<double> frames;
            for (int level = 0; level <= 12; ++level) {
                const Duration length = fromSeconds(8 * 3600 * std::pow(1.0 / 480, level / 12.0) * 0.99);
                for (int pan = 0; pan < 10; ++pan)
                    frames.push_back(millisecondsOf([&] {
                        const Instant middle = Instant(4h) + pan * length / 2000;
                        range.show({middle - length / 2, middle + length / 2});
                        QApplication::sendPostedEvents();
                    }));
            }
            printAndCheck(each.title + QString(": a frame, mean"), meanOf(frames), "ms", 16);
            printAndCheck(each.title + QString(": a frame of all eight hours, mean"),
                          meanOf({frames.begin(), frames.begin() + 10}), "ms", 16);
        }
    }
};

LEASELINE_SUITE(ViewsBench)
#include "tst_views.moc"
