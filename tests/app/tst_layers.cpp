#include "tests/support/program.h"
#include "tests/support/suite.h"

using namespace leaseline::test;

/// The check by which the build refuses an include from a higher folder of the model.
class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void onlyLowerFoldersMayBeIncluded_data()
    {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<bool>("isAllowed");
        QTest::newRow("its own") << QByteArray("#include \"model/kube/json.h\"") << true;
        QTest::newRow("a lower one") << QByteArray("#include \"model/base/text.h\"") << true;
        QTest::newRow("Qt") << QByteArray("#include <QString>") << true;
        QTest::newRow("a higher one") << QByteArray("#include \"model/feed/feed.h\"") << false;
        QTest::newRow("a folder inside it") << QByteArray("#include \"model/kube/http/channel.h\"") << false;
        QTest::newRow("by a relative path") << QByteArray("#include \"../feed/feed.h\"") << false;
        QTest::newRow("in angle brackets") << QByteArray("#include <ui/theme.h>") << false;
    }

    void onlyLowerFoldersMayBeIncluded()
    {
        QFETCH(const QByteArray, line);
        QFETCH(const bool, isAllowed);
        const QTemporaryDir folder;
        writeFile(folder.filePath("source.cpp"), "#include <map>\n" + line + '\n');
        Program cmake(LEASELINE_CMAKE, {"-DFOLDER=" + folder.path(), "-DALLOWED=model/kube;model/base", "-P",
                                        LEASELINE_SOURCE_DIR "/model/checkincludes.cmake"});
        QCOMPARE(cmake.wait(), isAllowed ? 0 : 1);
        QCOMPARE(cmake.errors().contains("source.cpp"), !isAllowed);
    }
};

LEASELINE_SUITE(LayersTest)
#include "tst_layers.moc"
