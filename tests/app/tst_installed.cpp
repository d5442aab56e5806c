#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QImage>
#include <QRegularExpression>

using namespace leaseline;
using namespace leaseline::test;

/// What `cmake --install` leaves, used from where it lies.
class InstalledTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_prefix;
    QString m_recording = m_prefix.filePath("story.leaseline");

    /// The script runs in the prefix, with its programs first on PATH.
    QString bash(const QString& script, const QStringList& arguments = {}) const
    {
        Program shell("bash",
                      QStringList{"-c", "cd \"$0\" && PATH=$0/bin:$PATH && " + script, m_prefix.path()} + arguments);
        if (shell.wait() != 0)
            QTest::qFail(qPrintable(script + ": " + shell.errors()), __FILE__, __LINE__);
        return shell.output().trimmed();
    }

private slots:
    void initTestCase()
    {
        Program install(LEASELINE_CMAKE, {"--install", LEASELINE_BINARY_DIR, "--prefix", m_prefix.path()});
        QVERIFY2(install.wait() == 0, qPrintable(install.errors()));
        Story story;
        tellFailover(story);
        story.writeTo(m_recording);
        writeFile(m_prefix.filePath("config"),
                  "contexts: [{name: 'arn:aws:one'}, {name: 'arn:aws:a b;c'}, {name: lab}]");
    }

    void thePluginExportsAPicture()
    {
        bash("kubectl-leaseline export story.leaseline --output story.png");
        QCOMPARE(QImage(m_prefix.filePath("story.png")).size(), QSize(1600, 1000));
        QCOMPARE(bash("kubectl_complete-leaseline export --theme ''"), "light\ndark\n:4");
    }

    void bashCompletes_data()
    {
        QTest::addColumn<QString>("offered");
        const auto row = [](const char* line, const char* offered) { QTest::newRow(line) << offered; };
        row("leaseline c", "FILE check compare");
        row("leaseline --de", "--demo");
        row("leaseline summary run --m", "--markdown");
        row("leaseline summary ", "FILE");
        row("leaseline export run --only pod-w", "pod-wait");
        row("leaseline export run --format=c", "csv clusterloader2");
        row("leaseline compare a b --align ", "start failover phase:NAME");
        row("leaseline summary run --time-zone Europe/Berl", "Europe/Berlin");
        row("leaseline check --kubeconfig config --context l", "lab");
        row("leaseline check --kubeconfig config --context arn:aws:", "a\\ b\\;c one");
        row("leaseline record -- load --", "FILE");
    }

    void bashCompletes()
    {
        QFETCH(QString, offered);
        const QString script =
            "source /usr/share/bash-completion/bash_completion && "
            "source share/bash-completion/completions/leaseline && "
            "compopt() { echo -n 'FILE '; } && "
            "COMP_LINE=$1 COMP_POINT=${#1} && shift && COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1)) && "
            "_leaseline && echo \"${COMPREPLY[*]}\"";
        if (!QFile::exists("/usr/share/bash-completion/bash_completion") && qEnvironmentVariableIsEmpty("CI"))
            QSKIP("This test needs bash-completion");
        const QString line = QTest::currentDataTag();
        // As bash breaks it up.
        const auto words = QString(line).replace(QRegularExpression("([=:])"), " \\1 ").split(' ');
        QCOMPARE(bash(script, QStringList(line) + words.first(words.size() - (line.endsWith(':') ? 1 : 0))), offered);
    }

    void theManPageAndTheManualNameEveryFlag()
    {
        const auto page = bash("gzip -dc share/man/man1/kubectl-leaseline.1.gz").remove('\\');
        const auto manual = bash("cat share/doc/leaseline/docs/*.md");
        const auto flags =
            bash("for name in '' $(leaseline __complete '' | grep -v : | cut -f1); do leaseline $name --help; done "
                 "| grep -oE '^  --[a-z-]+' | sort -u")
                .simplified()
                .split(' ');
        QVERIFY(flags.size() > 30);
        for (const auto& flag : flags)
            QVERIFY2(flag == "--help" || flag == "--version" || (page.contains(flag) && manual.contains(flag)),
                     qPrintable(flag));
    }

    void theManualsLinksHold()
    {
        int count = 0;
        for (QDirIterator pages(m_prefix.filePath("share/doc"), {"*.md"}, QDir::Files, QDirIterator::Subdirectories);
             pages.hasNext();) {
            const auto page = pages.nextFileInfo();
            for (const auto& link :
                 QRegularExpression("\\]\\(([^)#]*)#?([^)]*)\\)").globalMatch(QString(readFile(page.filePath())))) {
                const auto path = link.captured(1).isEmpty() ? page.filePath() : page.dir().filePath(link.captured(1));
                const QRegularExpression heading("^#+ " + link.captured(2).replace('-', "\\W+") + '$',
                                                 QRegularExpression::CaseInsensitiveOption
                                                     | QRegularExpression::MultilineOption);
                QVERIFY2(QFile::exists(path)
                             && (link.captured(2).isEmpty() || QString(readFile(path)).contains(heading)),
                         qPrintable(page.fileName() + link.captured()));
                ++count;
            }
        }
        QVERIFY(count > 20);
    }

    void theDesktopKnowsARecordingByItsContent()
    {
        const QString types = readFile(m_prefix.filePath("share/mime/packages/org.leaseline.Leaseline.xml"));
        VERIFY_CONTAINS(types, "offset=\"68\" value=\"0x" + readFile(m_recording).mid(68, 4).toHex());
        const QString entry = readFile(m_prefix.filePath("share/applications/org.leaseline.Leaseline.desktop"));
        VERIFY_CONTAINS(types, '"' + QRegularExpression("MimeType=(.+);").match(entry).captured(1) + '"');
        const auto icon = QRegularExpression("Icon=(.+)").match(entry).captured(1);
        QCOMPARE(QImage(m_prefix.filePath("share/icons/hicolor/128x128/apps/" + icon + ".png")).width(), 128);
    }
};

LEASELINE_SUITE(InstalledTest)
#include "tst_installed.moc"
