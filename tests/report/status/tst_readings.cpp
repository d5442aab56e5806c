#include "model/report/status/readings.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

QString describe(const report::Reading& reading)
{
    return reading.value + " | " + reading.note;
}

} // namespace

class ReadingsTest : public QObject {
    Q_OBJECT

private slots:
    void tilesSayWhatIsKnownAndNeverAFalseZero()
    {
        Story story;
        tellFailover(story);
        analysis::Analyzer analyzer;
        std::map<int, std::vector<report::Reading>> readings;
        for (const auto& observation : story.observations()) {
            analyzer.add(observation);
            readings[int(toSeconds(observation.time.time_since_epoch()))] = report::readingsOf(analyzer.timeline());
        }
        QCOMPARE(describe(readings[20][0]), "cp-1 | renewed 0.0 s ago · 2 standbys");
        QCOMPARE(describe(readings[20][2]), "7 | all unschedulable");
        QCOMPARE(describe(readings[20][3]), "30 pods/s | 600 bound so far");
        QCOMPARE(describe(readings[20][6]), "no data | HTTP error for 5 s");
        QCOMPARE(describe(readings[56][0]), "no leader | for 16 s");
        QCOMPARE(describe(readings[56][1]), "no data | unreachable for 15 s");
        for (const auto& reading : report::readingsOf({}))
            QCOMPARE(describe(reading), "– | no answer yet");
    }

    void waitingPodsAreNotCalledWellOnceTheLeaderIsLate()
    {
        Story story;
        story.listLease(story.leaseOf("cp-1")).alive(Source::Pods);
        for (int second = 1; second <= 10; ++second) {
            story.at(second).alive(Source::Leases).pods(0, {30 * second});
            if (second <= 2)
                story.lease("cp-1");
            QCOMPARE(report::readingsOf(story.timeline())[2].level == report::Level::Good, second < 10);
        }
    }
};

LEASELINE_SUITE(ReadingsTest)
#include "tst_readings.moc"
