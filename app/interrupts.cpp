#include "app/interrupts.h"

#include <QCoreApplication>
#include <QTimer>

#include <csignal>

namespace leaseline::app {

namespace {

// NOLINTBEGIN(*-non-const-global-variables): all that a handler may touch
volatile std::sig_atomic_t interrupted = 0;
volatile std::sig_atomic_t byTerminal = 0;
// NOLINTEND(*-non-const-global-variables)

void noteInterrupt(int number)
{
    interrupted = number;
    std::signal(number, SIG_DFL);
}

} // namespace

bool wasCtrlC()
{
    return byTerminal != 0;
}

void catchInterrupts()
{
    std::signal(SIGINT, noteInterrupt);
    std::signal(SIGTERM, noteInterrupt);
#ifdef Q_OS_UNIX
    struct sigaction withSender = {};
    withSender.sa_flags = SA_SIGINFO | SA_RESTART;
    withSender.sa_sigaction = [](int number, siginfo_t* info, void*) {
        byTerminal = info->si_pid == 0 && info->si_code != SI_USER ? 1 : 0;
        noteInterrupt(number);
    };
    sigaction(SIGINT, &withSender, nullptr);
    // Under nohup it stays ignored.
    if (std::signal(SIGHUP, noteInterrupt) == SIG_IGN)
        std::signal(SIGHUP, SIG_IGN);
    // A closed pipe or a limit on file size must come as a failed write, and not end the run.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
#endif
}

void onInterrupt(std::function<void(int)> handle)
{
    if (interrupted == 0)
        catchInterrupts();
    // Polling a flag works on every platform, whereas waking the event loop through a pipe does not.
    auto* poll = new QTimer(QCoreApplication::instance());
    QObject::connect(poll, &QTimer::timeout, [handle = std::move(handle)] {
        if (const int number = interrupted; number != 0) {
            interrupted = 0;
            handle(number);
        }
    });
    poll->start(std::chrono::milliseconds(300));
}

} // namespace leaseline::app
