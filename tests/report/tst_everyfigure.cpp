#include "model/report/comparison/comparison.h"
#include "model/report/formats/summarydocument.h"
#include "model/report/formats/summarytext.h"
#include "model/report/verdicts/requirement.h"
#include "tests/support/stories/etcdstory.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// A row in the catalogue of figures is all that a figure needs to be in every output.
class EveryFigureTest : public QObject {
    Q_OBJECT

    Story m_story;

private slots:
    void initTestCase() { tellFailover(m_story); }

    void isInEveryOutput_data()
    {
        QTest::addColumn<QString>("path");
        for (const auto& row : analysis::allFigures())
            QTest::newRow(qPrintable(row.path)) << row.path;
    }

    void isInEveryOutput()
    {
        QFETCH(const QString, path);
        QCOMPARE(std::ranges::count(analysis::allFigures(), path, &analysis::Figure::path), 1);
        const auto& row = *analysis::findFigure(path);
        QVERIFY((row.compute == nullptr) != (row.computeGroup == nullptr));

        // A value that no other figure has shows where this one is written.
        const auto& timeline = m_story.timeline();
        auto summary = analysis::summarize(timeline, timeline.whole());
        const bool isShare = row.unit == analysis::FigureUnit::Share;
        const double value = isShare || row.unit == analysis::FigureUnit::Seconds ? 0.437 : 437;
        summary.figures[path] = analysis::Measure::of(value);
        const QString digits = isShare ? "43.7" : "437";
        VERIFY_CONTAINS(report::toText(summary, timeline), digits);
        VERIFY_CONTAINS(report::toMarkdown(report::documentOf(summary, timeline)), digits);
        const auto requirement = report::Requirement::parse(path + " == " + QString::number(value));
        VERIFY_OK(requirement);
        const auto verdict = requirement->judge(summary, timeline);
        QVERIFY2(verdict.holds, qPrintable(verdict.toText()));
        QVERIFY(verdict.coverage.contains(summary.sourceOf(row)));
    }

    void theStoryItselfHasNoSuchValue()
    {
        const auto& timeline = m_story.timeline();
        const auto summary = analysis::summarize(timeline, timeline.whole());
        const QString text =
            report::toText(summary, timeline) + report::toMarkdown(report::documentOf(summary, timeline));
        QVERIFY(!text.contains("437") && !text.contains("43.7"));
    }

    void isComparedIfItsRowSaysSo()
    {
        const std::shared_ptr<const Timeline> timeline = std::make_shared<Timeline>(m_story.timeline());
        const Span later{Story::instant(60), timeline->end};
        const report::Comparison comparison({{"all", timeline, timeline->whole()}, {"later", timeline, later}});
        const auto differences = comparison.toJson().value("differences").toObject();
        const auto summary = analysis::summarize(*timeline, later);
        for (const auto& row : analysis::allFigures()) {
            if (row.comparedAs == nullptr)
                continue;
            // A row is left out where neither run has a value, so etcd's are checked below.
            QCOMPARE(comparison.toText().contains(row.title),
                     comparison.summaryOf(0).figure(row.path).value || summary.figure(row.path).value);
            QVERIFY(differences.contains(row.comparedAs));
            QCOMPARE(differences.value(row.comparedAs)["second"],
                     report::FigurePath::parse(row.path)->valueIn(summary, *timeline).value);
        }
    }

    void etcdIsComparedWhereEitherRunSawIt()
    {
        EtcdStory story;
        story.scrapeUntil(10).elect(2).scrapeUntil(20);
        const std::shared_ptr<const Timeline> with = std::make_shared<Timeline>(story.timeline());
        const std::shared_ptr<const Timeline> without = std::make_shared<Timeline>(m_story.timeline());
        const report::Comparison comparison({{"with", with, with->whole()}, {"without", without, without->whole()}});
        for (const auto& row : analysis::allFigures()) {
            if (row.comparedAs != nullptr && row.source == Source::Etcd
                && comparison.summaryOf(0).figure(row.path).value)
                VERIFY_CONTAINS(comparison.toText(), row.title);
        }
        const auto changes = comparison.toJson().value("differences")["etcdLeaderChanges"];
        QCOMPARE(changes["first"], 1);
        QVERIFY(changes["second"].isNull());
    }
};

LEASELINE_SUITE(EveryFigureTest)
#include "tst_everyfigure.moc"
