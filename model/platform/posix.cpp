#include "model/platform/platform.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <ctime>
#include <span>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace leaseline::platform {

namespace {

// NOLINTBEGIN(*-non-const-global-variables): all that a signal handler may touch
std::atomic<void (*)(int)> interruptHandler = nullptr;
/// The last SIGINT came from the terminal, which sends it to our children too.
volatile std::sig_atomic_t wasCtrlC = 0;
// NOLINTEND(*-non-const-global-variables)

} // namespace

std::chrono::nanoseconds steadyTime()
{
    // These are the clocks that keep counting through a suspend.
#ifdef Q_OS_LINUX
    constexpr clockid_t clock = CLOCK_BOOTTIME;
#else
    constexpr clockid_t clock = CLOCK_MONOTONIC;
#endif
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

QString pathOfOpenFile(const QFile& file)
{
#ifdef Q_OS_MACOS
    std::array<char, PATH_MAX> path{};
    return fcntl(file.handle(), F_GETPATH, path.data()) == 0 ? QFile::decodeName(path.data()) : QString();
#else
    return QFile::symLinkTarget("/proc/self/fd/" + QString::number(file.handle()));
#endif
}

bool isAt(const QFile& file, const QString& path)
{
    struct stat held {};
    struct stat named {};
    return fstat(file.handle(), &held) == 0 && stat(QFile::encodeName(path).constData(), &named) == 0
           && held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

bool flushToDisk(QFile& file)
{
    return file.flush() && fsync(file.handle()) == 0;
}

QString asFileName(QString name)
{
    return name;
}

QStringList commandLine(int count, char** values)
{
    QStringList arguments;
    for (const char* argument : std::span(values, size_t(count)))
        arguments << QString::fromLocal8Bit(argument);
    return arguments;
}

bool hasTerminal()
{
    // A background job that reads the terminal would be stopped.
    return isatty(STDIN_FILENO) == 1 && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

bool hasDisplay()
{
#ifdef Q_OS_MACOS
    return true;
#else
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
#endif
}

void paintOffscreen()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
}

void catchInterrupts(void (*handler)(int))
{
    interruptHandler = handler;
    std::signal(SIGTERM, handler);
    struct sigaction withSender = {};
    withSender.sa_flags = SA_SIGINFO | SA_RESTART;
    withSender.sa_sigaction = [](int number, siginfo_t* info, void*) {
        wasCtrlC = info->si_pid == 0 && info->si_code != SI_USER ? 1 : 0;
        interruptHandler.load()(number);
    };
    sigaction(SIGINT, &withSender, nullptr);
    // Under nohup it stays ignored.
    if (std::signal(SIGHUP, handler) == SIG_IGN)
        std::signal(SIGHUP, SIG_IGN);
    // A closed pipe or a limit on file size must come as a failed write, and not end the run.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void resetSignalsOf(QProcess& child)
{
    // A child inherits ignored signals.
    child.setChildProcessModifier([] {
        std::signal(SIGPIPE, SIG_DFL);
        std::signal(SIGXFSZ, SIG_DFL);
    });
}

void passOn(int signal, QProcess& child)
{
    // A second signal would cut its clean-up short.
    if (child.processId() > 0 && (signal != SIGINT || wasCtrlC == 0))
        kill(pid_t(child.processId()), signal);
}

} // namespace leaseline::platform
