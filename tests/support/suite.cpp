#include "tests/support/suite.h"

#include "model/feed/worker.h"

#include <QApplication>
#include <QDir>
#include <QTemporaryDir>

#include <map>

namespace leaseline::test {

namespace {

bool skipped = false;

auto& suites()
{
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

} // namespace

bool registerSuite(const char* file, std::function<std::unique_ptr<QObject>()> create)
{
    if (!suites().emplace(QFileInfo(file).baseName().mid(4), std::move(create)).second)
        qFatal("Two suites have the name of %s", file);
    return true;
}

void noteSkip()
{
    skipped = true;
}

bool eventually(const std::function<bool()>& condition, int seconds)
{
    return QTest::qWaitFor(condition, seconds * 1000);
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString writeFile(const QString& path, const QByteArray& content)
{
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        qFatal("Can't write %s", qPrintable(path));
    return path;
}

QString fixture(const QString& name)
{
    return LEASELINE_SOURCE_DIR "/tests/fixtures/" + name;
}

} // namespace leaseline::test

int main(int argc, char* argv[])
{
    using namespace leaseline::test;
    // No test may reach the developer's clusters, proxies, recordings or pictures.
    const QTemporaryDir home;
    if (qEnvironmentVariableIsEmpty("XDG_CACHE_HOME"))
        qputenv("XDG_CACHE_HOME", QDir::homePath().toLocal8Bit() + "/.cache");
    // The lab's installer is given the real values back.
    const auto hide = [](const char* name) {
        if (qEnvironmentVariableIsSet(name))
            qputenv(("LEASELINE_TEST_REAL_" + QByteArray(name)).constData(), qgetenv(name));
        qunsetenv(name);
    };
    hide("HOME");
    for (const char* name : {"HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, home.path().toLocal8Bit());
    for (const char* name :
         {"KUBECONFIG", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy",
          "NO_PROXY", "no_proxy", "DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"})
        hide(name);
    qputenv("QT_QPA_PLATFORM", "offscreen");

    const QApplication application(argc, argv);
    auto arguments = QApplication::arguments();
    const auto suite = suites().find(arguments.value(1));
    if (suite == suites().end()) {
        qWarning("Usage: leaseline_tests SUITE [QtTest's arguments]. The suites:");
        for (const auto& [name, create] : suites())
            qWarning("  %s", qPrintable(name));
        return 2;
    }
    arguments.removeAt(1);
    const int failures = QTest::qExec(suite->second().get(), arguments);
    leaseline::feed::waitForBackgroundCleanUp();
    return failures > 0 ? 1 : skipped ? 77 : 0;
}
