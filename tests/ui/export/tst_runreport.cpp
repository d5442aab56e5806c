#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"
#include "ui/window/reportdialog.h"

#include <QComboBox>
#include <QDesktopServices>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextDocument>

using namespace leaseline;
using namespace leaseline::test;

class RunReportTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QString m_demo =
        writeFile(m_folder.filePath("demo.leaseline"), readFile(LEASELINE_SOURCE_DIR "/resources/demo.leaseline"));
    QUrl m_opened;

    /// A text for each page, as a reader who selects it gets it.
    static QStringList pagesOf(const QString& pdf)
    {
        Program reader("pdftotext", {"-layout", pdf, "-"});
        auto pages = reader.wait() == 0 ? reader.output().split('\f', Qt::SkipEmptyParts) : QStringList();
        for (auto& page : pages)
            page = page.simplified();
        return pages;
    }

    QString written(const QString& recording, const QString& name, const QStringList& more = {}) const
    {
        Leaseline program(QStringList{"export", recording, "--format", "report", "--output", m_folder.filePath(name)}
                          + more);
        return program.wait() == 0 ? m_folder.filePath(name) : program.errors();
    }

public slots:
    void open(const QUrl& url) { m_opened = url; }

private slots:
    void aUsualRunTakesTwoPagesAndAnswersOnTheFirst()
    {
        for (const char* paper : {"a4", "letter"}) {
            const auto pdf = written(m_demo, "usual.pdf",
                                     {"--paper", paper, "--title", "Can we take more?", "--note", "Not yet.",
                                      "--require", "count(incidents) == 0"});
            const auto pages = pagesOf(pdf);
            QCOMPARE(pages.size(), 2);
            for (const char* text : {"Can we take more?", "Not yet.", "Did we meet the objectives? No.",
                                     "client rate limit held binds at 20 a second", "etcd did not serve",
                                     "Pending pods", "empty scrape", "1 of 2"})
                VERIFY_CONTAINS(pages[0], text);
            for (const char* text :
                 {"By phase", "≥ 9 s", "cp-2 → cp-3", "22:47:55", "Cause", "Components", "What was not seen"})
                VERIFY_CONTAINS(pages[1], text);
            QVERIFY(!readFile(pdf).contains("/Subtype /Image"));
        }
    }

    void aHealthyRunIsToldAsOne()
    {
        const QString text = readFile(written(fixture("drills/controls/steady-load.leaseline"), "healthy.md"));
        for (const char* part : {"There was no incident.", "There was no stretch", "No source had a gap.",
                                 "![The timeline](healthy-timeline.svg)"})
            VERIFY_CONTAINS(text, part);
        QVERIFY(!text.contains("missed |"));
        VERIFY_CONTAINS(readFile(m_folder.filePath("healthy-timeline.svg")), "Pending pods");
    }

    void anOldRecordingClaimsNothingThatItLacks()
    {
        const QString text =
            readFile(written(fixture("raised-limit.leaseline"), "old.md",
                             {"--require", "podStartup.p99 < 5s", "--require", "scheduling.podsBound > 5"}));
        for (const char* part : {"**Not known.** The data can't decide 4 of the 5",
                                 "| over 5 | a requirement of the author's | met |", "not in this recording"})
            VERIFY_CONTAINS(text, part);
    }

    void itSaysWhatLiesBeyondItsRange()
    {
        const QString text = readFile(written(m_demo, "part.md", {"--from", "197s", "--to", "205s"}));
        for (const char* part : {"It reaches beyond this report's range", "**At the end:** No scheduler had led for",
                                 "failover drill (a part)"})
            VERIFY_CONTAINS(text, part);
        const QString whole = readFile(written(m_demo, "whole.md"));
        QVERIFY(!whole.contains("beyond") && !whole.contains("At the end") && !whole.contains("a part"));
        VERIFY_CONTAINS(whole, "No data from the scheduler on cp-1");
    }

    void aHundredIncidentsLeadWithTheWorst()
    {
        Story story;
        story.listLease(story.leaseOf("cp-0")).alive(Source::Pods);
        for (int round = 0; round < 100; ++round) {
            const auto holder = QString("cp-%1").arg(round % 2);
            for (int second = 0; second < 60; ++second)
                story.at(story.now() + 1).alive(Source::Leases).lease(holder).pods(5);
            for (int second = 1; second < (round == 41 ? 50 : 17); ++second)
                story.at(story.now() + 1).alive(Source::Leases).pods(0, {5 * second});
        }
        story.at(story.now() + 1)
            .lease("cp-0")
            .pods(80)
            .at(story.now() + 10)
            .writeTo(m_folder.filePath("many.leaseline"));
        const auto pages = pagesOf(written(m_folder.filePath("many.leaseline"), "many.pdf"));
        VERIFY_CONTAINS(pages.value(0), "There were 100 incidents. These did the most harm. Incident 42,");
        VERIFY_CONTAINS(pages.value(0), "At the end: A renewal of the scheduler's Lease was overdue.");
        QVERIFY(pages.size() <= 3);
        VERIFY_CONTAINS(pages.join(' '), "The rest: 89");
    }

    void theAuthorsTextStaysText()
    {
        const QString title = "<script>a & *b*</script> %1";
        const QString note = "10. [c](d) <b>e</b> | `f`";
        const QStringList flags{"--title", title, "--note", note + "\r\n# second"};
        const auto page = pagesOf(written(m_demo, "text.pdf", flags)).value(0);
        QTextDocument markdown;
        markdown.setMarkdown(readFile(written(m_demo, "text.md", flags)));
        const QString html = readFile(written(m_demo, "text.html", flags));
        for (const auto& text : {title, note, QString("# second")}) {
            VERIFY_CONTAINS(page, text);
            VERIFY_CONTAINS(markdown.toPlainText().remove(QChar(0x2060)), text);
            VERIFY_CONTAINS(html, text.toHtmlEscaped());
        }
        QVERIFY(!html.contains("<script") && !html.contains("<img") && html.contains("<svg"));
    }

    void badFlagsNameTheirCause()
    {
        VERIFY_CONTAINS(written(m_demo, "a.png"), "must end in .pdf, .html or .md");
        VERIFY_CONTAINS(written(m_demo, "a.pdf", {"--note", QString(5000, 'x')}), "the limit is 4,000");
        VERIFY_CONTAINS(written(m_demo, "a.pdf", {"--require", "podStartup.p99 < baseline"}), "there is no baseline");
        VERIFY_CONTAINS(written(m_demo, "a.pdf", {"--baseline", fixture("format-1.leaseline"), "--phase", "30"}),
                        "format-1.leaseline: --phase needs");
        QCOMPARE(Leaseline({"export", m_demo, "--output", m_folder.filePath("a.pdf"), "--title", "x"}).wait(), 2);
        QVERIFY(!QFile::exists(m_folder.filePath("a.pdf")));
    }

    void theWindowPreviewsAndSavesTheSameReport()
    {
        Window shown;
        QVERIFY(shown.open(m_demo));
        shown.click("Report…");
        auto* report = static_cast<ui::ReportDialog*>(shown.window.findChild<QDialog*>());
        const Driver dialog(*report);
        QVERIFY(dialog.says("Preview", "2 pages"));
        dialog.find<QLineEdit>("Title")->setText("Mine");
        dialog.find<QPlainTextEdit>("Require")->setPlainText("\nscheduling.podsBound >= baseline\n");
        QVERIFY(dialog.says("Remark", "there is no baseline"));
        report->setBaseline({fixture("failovers.leaseline")});
        dialog.find<QLineEdit>("Save as")->setText(m_folder.filePath("window"));
        dialog.find<QComboBox>("Format")->setCurrentText("HTML");
        QVERIFY(eventually([&] {
            dialog.click("Save");
            return report->isHidden();
        }));
        QVERIFY(shown.says("Result", "Saved "));
        const auto html = readFile(m_folder.filePath("window.html"));
        VERIFY_CONTAINS(html, "Against the baseline, failovers");
        QCOMPARE(withoutCharts(html),
                 withoutCharts(readFile(written(m_demo, "script.html",
                                                {"--title", "Mine", "--require", "scheduling.podsBound >= baseline",
                                                 "--baseline", fixture("failovers.leaseline")}))));

        QDesktopServices::setUrlHandler("file", this, "open");
        shown.click("Open");
        QDesktopServices::unsetUrlHandler("file");
        QCOMPARE(m_opened.toLocalFile(), m_folder.filePath("window.html"));
    }
};

LEASELINE_SUITE(RunReportTest)
#include "tst_runreport.moc"
