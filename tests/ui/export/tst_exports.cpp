#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QSemaphore>
#include <QSpinBox>
#include <QXmlStreamReader>

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

namespace {

QString runPlan(ExportPlan plan)
{
    ExportJob job(std::move(plan));
    bool isOver = false;
    QObject::connect(&job, &ExportJob::finished, [&] { isOver = true; });
    return eventually([&] { return isOver; }, 120) ? job.error().value_or(Error()).message : "it did not end";
}

/// Empty if it is not well formed.
QString textsOfSvg(const QByteArray& svg)
{
    QStringList texts;
    QXmlStreamReader reader(svg);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            texts << reader.readElementText();
    }
    return reader.hasError() ? QString() : texts.join('|');
}

} // namespace

class ExportsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_recording = m_folder.filePath("story.leaseline");
    std::shared_ptr<const Timeline> m_timeline;

private slots:
    void initTestCase()
    {
        Story story;
        tellFailover(story);
        story.mark(10, "</text><script>&").writeTo(m_recording);
        m_timeline = std::make_shared<const Timeline>(story.timeline());
    }

    void aPictureStandsAlone()
    {
        const auto path = m_folder.filePath("alone.svg");
        QCOMPARE(runPlan(planExport(m_timeline, {Story::instant(5.5), Story::instant(99.5)}, {Format::Svg, path})), "");
        const auto texts = textsOfSvg(readFile(path));
        for (const char* text :
             {"Control plane of story", "Kubernetes v1.34.3 · 2030-01-01 10:00:05 to 10:01:39 UTC", "|p99|",
              "lease expired, 17 s without a leader", "unreachable: no connection", "</text><script>&"})
            VERIFY_CONTAINS(texts, text);

        // An SVG can't clip, so no line may reach past the plot.
        QXmlStreamReader reader(readFile(path));
        int lines = 0;
        while (!reader.atEnd()) {
            if (reader.readNext() != QXmlStreamReader::StartElement || reader.name() != u"polyline")
                continue;
            for (const auto& point : reader.attributes().value("points").toString().split(' ', Qt::SkipEmptyParts))
                QVERIFY2(point.section(',', 0, 0).toDouble() > -0.01 && point.section(',', 0, 0).toDouble() < 1577,
                         qPrintable(point));
            ++lines;
        }
        QVERIFY(lines > 20);
    }

    void aReportHoldsAllItNeeds()
    {
        const auto path = m_folder.filePath("report.html");
        QCOMPARE(runPlan(planExport(m_timeline, m_timeline->whole(), {Format::Html, path})), "");
        const QString html = readFile(path);
        QCOMPARE(html.count("<svg"), 2);
        QVERIFY(!html.contains("src=") && !html.contains("href="));
        VERIFY_CONTAINS(html.section("<details>", 0, 0), "Did we meet the objectives?");
        VERIFY_CONTAINS(html, "<h3>1 · Scheduler: cp-1 → cp-2, at 10:00:57</h3>");
        VERIFY_CONTAINS(html, "&lt;/text&gt;&lt;script&gt;&amp;");
        QVERIFY(!html.contains("<script"));
    }

    void aFailedOrCancelledExportTouchesNoFile()
    {
        const QDir folder(m_folder.filePath("failing"));
        const auto mine = writeFile(folder.filePath("a.csv"), "mine");
        const ExportStep writeTwo{false, [&](Output& output) {
                                      output.files = {{mine, "new"}, {folder.filePath("gone/b.csv"), "new"}};
                                      return std::nullopt;
                                  }};
        VERIFY_CONTAINS(runPlan({writeTwo}), "Can't write");

        Window shown;
        QSemaphore gate;
        auto plan = planExport(m_timeline, m_timeline->whole(), {Format::Csv, mine});
        plan.push_back(
            {false, [&](Output&) { return gate.tryAcquire(1, 30000) ? std::nullopt : std::optional(Error()); }});
        static_cast<ResultBanner*>(shown.find("Result"))->run(plan);
        QVERIFY(shown.says("Result", "Exporting… 50%"));
        shown.click("Cancel");
        gate.release();
        QVERIFY(shown.says("Result", "cancelled"));
        QCOMPARE(readFile(mine), "mine");
        QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList("a.csv"));
    }

    void oneClickSavesOrCopiesThePicture()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.click("Save picture");
        QVERIFY(shown.says("Result", "Saved "));
        const QImage saved(shown.find("Result")->accessibleDescription().section(' ', 1));
        QCOMPARE(saved.size(), QSize(3200, 1474));
        shown.click("Copy picture");
        QVERIFY(shown.says("Result", "clipboard"));
        QCOMPARE(QApplication::clipboard()->image(), saved);

        shown.choose({"Lanes", "Arrange", "Pending pods", "Copy this lane"});
        QVERIFY(eventually([] { return QApplication::clipboard()->image().size() == QSize(3200, 1040); }));
        shown.drag(shown.pointAt(30.5), shown.pointAt(60.5));
        shown.press(Qt::Key_M, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(shown.says("Result", "as Markdown"));
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "10:00:30 to 10:01:00 UTC");
    }

    void theDialogWritesWhatTheCommandLineDoes_data()
    {
        QTest::addColumn<QString>("key");
        for (const auto& [extension, key] : {std::pair("png", ""), {"csv", "C"}, {"html", "H"}})
            QTest::newRow(extension) << key;
    }

    void theDialogWritesWhatTheCommandLineDoes()
    {
        QFETCH(QString, key);
        const QString extension = QString(".") + QTest::currentDataTag();
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.press(Qt::Key_E, Qt::ControlModifier);
        const Driver dialog(*shown.window.findChild<QDialog*>());
        dialog.find<QSpinBox>("Height")->setValue(1000);
        dialog.find<QDoubleSpinBox>("Scale")->setValue(1);
        QTest::keyClicks(dialog.find("Format"), key);
        dialog.find<QLineEdit>("Save as")->setText(m_folder.filePath("window"));
        dialog.click("Export");
        QVERIFY(shown.says("Result", "Saved "));

        QCOMPARE(Leaseline(
                     {"export", m_recording, "--view", "overview", "--output", m_folder.filePath("script" + extension)})
                     .wait(),
                 0);
        QVERIFY(readFile(m_folder.filePath("script" + extension)).size() > 5000);
        const auto contentOf = [&](const char* name) {
            const auto bytes = readFile(m_folder.filePath(name + extension));
            return extension == u".html" ? withoutCharts(bytes).toUtf8() : bytes;
        };
        QVERIFY(contentOf("window") == contentOf("script"));
        QCOMPARE(shown.preferences.values().exportFolder, m_folder.path());
    }

    void twoRunsAreAlignedOnTheStartOrTheFirstFailover()
    {
        Story early;
        early.listLease(early.leaseOf("cp-1"))
            .at(9)
            .lease("cp-1")
            .at(10)
            .lease("")
            .at(12)
            .lease("cp-3")
            .at(20)
            .lease("cp-3");

        // Each column's flag stands as far into it as the other's.
        const auto comparison = std::make_shared<const report::Comparison>(std::vector<report::Comparison::Run>{
            {"a", m_timeline, m_timeline->whole()},
            {"b", std::make_shared<const Timeline>(early.timeline()), early.timeline().whole()}});
        const auto flagsApart = [&](Alignment::Kind kind) {
            QImage image(1632, 900, QImage::Format_RGB32);
            image.fill(Qt::white);
            const AlignedRuns runs(comparison, {kind});
            QPainter painter(&image);
            sideBySide(runs)->paint(painter, image.rect(), runs.whole(), Theme::light());
            const auto flagFrom = [&](int x) {
                while (x < image.width() - 1 && image.pixelColor(x, 66) != Theme::light().red)
                    ++x;
                return x;
            };
            return flagFrom(832) - 832 - flagFrom(0);
        };
        QCOMPARE(flagsApart(Alignment::Kind::FirstFailover), 0);
        VERIFY_NEAR(flagsApart(Alignment::Kind::Start), (12 - 57) * 676.0 / 120, 2);
    }
};

LEASELINE_SUITE(ExportsTest)
#include "tst_exports.moc"
