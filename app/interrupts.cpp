#include "app/interrupts.h"

#include "model/platform/platform.h"

#include <QCoreApplication>
#include <QTimer>

#include <csignal>

namespace leaseline::app {

namespace {

volatile std::sig_atomic_t interrupted = 0; // NOLINT(*-non-const-global-variables): all that a handler may touch

void noteInterrupt(int number)
{
    interrupted = number;
    std::signal(number, SIG_DFL);
}

} // namespace

void catchInterrupts()
{
    platform::catchInterrupts(noteInterrupt);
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
