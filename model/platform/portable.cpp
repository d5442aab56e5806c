#include "model/platform/platform.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <csignal>

#ifdef Q_OS_WIN
#include <io.h>
#endif

namespace leaseline::platform {

std::chrono::nanoseconds steadyTime()
{
    return std::chrono::steady_clock::now().time_since_epoch();
}

QString pathOfOpenFile(const QFile& /*file*/)
{
    return {};
}

bool isAt(const QFile& file, const QString& path)
{
    // This is exact on Windows, which lets nobody rename or delete a file that is open.
    const auto found = QFileInfo(path).canonicalFilePath();
    return !found.isEmpty() && found == QFileInfo(file).canonicalFilePath();
}

bool flushToDisk(QFile& file)
{
    return file.flush();
}

QString asFileName(QString name)
{
    return name.replace(':', '-');
}

QStringList commandLine(int count, char** values)
{
    // On Windows, only Qt's own reading keeps the characters that the ANSI code page lacks.
    const QCoreApplication reader(count, values);
    return QCoreApplication::arguments();
}

bool hasTerminal()
{
#ifdef Q_OS_WIN
    return _isatty(0) != 0;
#else
    return false;
#endif
}

bool hasDisplay()
{
    return true;
}

void paintOffscreen()
{
    // Windows always has a display, and its offscreen platform finds no fonts.
#ifndef Q_OS_WIN
    qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
}

void catchInterrupts(void (*handler)(int))
{
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

void resetSignalsOf(QProcess& /*child*/) {}

void passOn(int signal, QProcess& child)
{
    // Ctrl+C reaches the whole console, and a console program has no other polite way to be ended.
    if (signal != SIGINT)
        child.kill();
}

} // namespace leaseline::platform
