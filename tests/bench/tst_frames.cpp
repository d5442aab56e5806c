#include "model/analysis/figures/summary.h"
#include "tests/bench/longrun.h"
#include "tests/bench/measure.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"
#include "ui/timeline/lanes/lanes.h"

#include <QApplication>

#include <malloc.h>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;
using namespace leaseline::ui;

namespace {

/// The milliseconds from an input to the end of the painting that it causes.
double frameOf(const std::function<void()>& input)
{
    return millisecondsOf([&] {
        input();
        QApplication::sendPostedEvents();
    });
}

/// The longest stall in milliseconds, which shows the work that timers put off until the view is at rest.
double longestStallIn(Duration length)
{
    Stalls stalls;
    runFor(length);
    return stalls.take().wait;
}

/// Whether dark ink reaches the middle of the lane of pending pods there.
bool showsSpike(const Window& shown, int x)
{
    const auto image = shown.view().viewport()->grab().toImage();
    const int y = int(shown.boxOf("pending").center().y()) + 6;
    return std::min({qGray(image.pixel(x - 1, y)), qGray(image.pixel(x, y)), qGray(image.pixel(x + 1, y))}) < 110;
}

/// The default lanes' lines alone, with every point of the range handed to Qt Charts.
class EveryPoint {
public:
    double frame(const Window& shown)
    {
        const auto& timeline = *shown.view().timeline();
        const auto axis = shown.view().axis();
        return millisecondsOf([&] {
            QPainter painter(&m_image);
            painter.setRenderHint(QPainter::Antialiasing);
            for (const auto& slot : shown.view().stack().lanes()) {
                const auto& chart = laneKind(slot.choice.id)->chart;
                if (!chart)
                    continue;
                const QRectF plot(QPointF(axis.left, slot.box.top() + 26), QPointF(axis.right, slot.box.bottom() - 9));
                m_plots[slot.choice.id].paint(painter, plot, strokesOf(chart->content(timeline), timeline, axis, plot));
            }
        });
    }

private:
    static std::vector<SeriesPlot::Stroke> strokesOf(const ChartContent& content, const Timeline& timeline,
                                                     const TimeAxis& axis, const QRectF& plot)
    {
        float highest = 1e-6F;
        for (const auto& line : content.lines) {
            for (const auto& point : timeline.series(line.metric, line.name).around(axis.range))
                highest = std::max(highest, point.value);
        }
        std::vector<SeriesPlot::Stroke> strokes;
        for (const auto& line : content.lines) {
            strokes.push_back({{}, Qt::blue, line.filled});
            for (const auto& point : timeline.series(line.metric, line.name).around(axis.range))
                strokes.back().points << QPointF(axis.x(point.time),
                                                 plot.bottom() - point.value / highest * plot.height());
        }
        return strokes;
    }

    QImage m_image{1600, 1000, QImage::Format_RGB32};
    std::map<QString, SeriesPlot> m_plots;
};

} // namespace

/// Opening, panning and zooming long recordings in the real window, at 1600x1000 with the default lanes.
class FramesBench : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    double m_firstOpening = 0;
    double m_firstFrame = 0;
    double m_firstWhole = 0;

private slots:
    void run_data()
    {
        QTest::addColumn<int>("hours");
        QTest::addColumn<int>("gaps");
        QTest::newRow("8 h") << 8 << 1;
        QTest::newRow("8 h with 5,000 gaps") << 8 << 5000;
        QTest::newRow("80 h") << 80 << 1;
    }

    void run()
    {
        QFETCH(int, hours);
        QFETCH(int, gaps);
        const QString name = QTest::currentDataTag() + QString(": ");
        const bool isFirst = hours == 8 && gaps == 1;
        // If LEASELINE_BENCH_FILES names a folder, the recordings are kept there, to look at or to profile with.
        const auto path = QDir(qEnvironmentVariable("LEASELINE_BENCH_FILES", m_folder.path()))
                              .filePath(QString("%1h-%2.leaseline").arg(hours).arg(gaps));
        if (!QFile::exists(path))
            writeLongRun(path, hours * 1h, gaps);

        // The long opening is judged against the mean of ten short ones, since one alone is mostly the machine's noise.
        std::vector<double> openings;
        for (int round = 1; isFirst && round < 10; ++round) {
            Window other;
            malloc_trim(0);
            openings.push_back(millisecondsOf([&] { QVERIFY(other.open(path)); }));
        }

        Window shown;
        // The previous window has left freed memory behind, which this one would reuse without it being counted.
        malloc_trim(0);
        const double emptyResident = ownUse().ownMegabytes;
        bool isOpen = false;
        QSet<QString> messages;
        QTimer looks;
        connect(&looks, &QTimer::timeout, [&] { messages << shown.view().accessibleDescription(); });
        looks.start(100ms);
        openings.push_back(millisecondsOf([&] { isOpen = shown.open(path, 300); }));
        looks.stop();
        QVERIFY(isOpen);
        QVERIFY2(hours == 8 || messages.values().filter("%").size() > 10, "No progress was shown");
        m_firstOpening = isFirst ? meanOf(openings) / 1000 : m_firstOpening;
        printAndCheck(name + "to the first picture", openings.front() / 1000, "s",
                      hours == 8 ? 1.5 : 12 * m_firstOpening);
        if (isFirst)
            printMeasurement(name + "the same, mean of ten", m_firstOpening, "s");
        if (hours == 8) {
            const auto& timeline = *shown.view().timeline();
            const double summing = millisecondsOf([&] { analysis::summarize(timeline, {Instant(), timeline.end}); });
            printAndCheck(name + "the summary with its causes, against the opening", summing / 1000 / m_firstOpening,
                          "x", 0.25);
        }
        if (hours > 8)
            printAndCheck(name + "resident memory for each hour", (ownUse().ownMegabytes - emptyResident) / hours, "MB",
                          8);

        // From the whole run down to a minute in twelve steps, with five pans at each.
        auto& range = shown.dashboard().range();
        const auto middle = shown.pointAt(hours * 1800);
        std::vector<double> frames;
        std::vector<double> whole;
        std::vector<double> everyPoint;
        std::vector<double> crosshair;
        EveryPoint baseline;
        QTest::qWait(500);
        QVERIFY2(showsSpike(shown, middle.x()) && !showsSpike(shown, middle.x() + 20), "The spike is not seen");
        double longestPause = 0;
        for (int round = 0; round < 3; ++round) {
            for (int level = 0; level <= 12; ++level) {
                const Duration length = fromSeconds(hours * 3600 * std::pow(1.0 / (hours * 60), level / 12.0) * 0.99);
                frames.push_back(frameOf([&] {
                    range.show({Instant(hours * 30min) - length / 2, Instant(hours * 30min) + length / 2});
                }));
                for (int pan = 0; pan < 5; ++pan)
                    frames.push_back(frameOf([&] { range.pan(length / (pan % 2 == 0 ? 200 : -200)); }));
                if (level == 0)
                    whole.insert(whole.end(), frames.end() - 6, frames.end());
                if (round == 0)
                    longestPause = std::max(longestPause, longestStallIn(300ms));
                if (isFirst && round == 0)
                    everyPoint.push_back(baseline.frame(shown));
                for (int step = 0; step < 10; ++step)
                    crosshair.push_back(frameOf([&] { shown.hover(middle + QPoint(3 * step + 1, 0)); }));
                shown.view().hoverAt({});
            }
        }

        const double frame = meanOf(frames);
        m_firstFrame = isFirst ? frame : m_firstFrame;
        printMeasurement(name + "a frame, 95th percentile",
                         (std::ranges::sort(frames), frames[frames.size() * 95 / 100]), "ms");
        printAndCheck(name + "a frame, mean", frame, "ms", isFirst ? 16 : 1.5 * m_firstFrame);
        m_firstWhole = isFirst ? meanOf(whole) : m_firstWhole;
        printAndCheck(name + "a frame of the whole run, mean", meanOf(whole), "ms", isFirst ? 16 : 1.5 * m_firstWhole);
        printMeasurement(name + "the longest stall once the view rests", longestPause, "ms");
        if (!isFirst)
            return;
        printMeasurement(name + "the same lines given every point, mean", meanOf(everyPoint), "ms");
        printAndCheck(name + "a frame, against those", frame / meanOf(everyPoint), "x", 0.1);
        printMeasurement(name + "moving the crosshair", meanOf(crosshair), "ms");
        printAndCheck(name + "moving the crosshair, against a frame", meanOf(crosshair) / frame, "x", 0.1);
    }
};

LEASELINE_SUITE(FramesBench)
#include "tst_frames.moc"
