#pragma once

#include <QEventLoop>

#include <functional>
#include <thread>

namespace leaseline::feed {

/// A thread with an event loop, which runs what is posted to it in order.
class Worker {
public:
    Worker();
    /// Waits for what has been posted.
    ~Worker();
    Q_DISABLE_COPY_MOVE(Worker)

    void post(std::function<void()> work);
    /// Not from the worker's own thread.
    void runAndWait(std::function<void()> work);

    /// Lives on the thread, and its children end there.
    QObject* context() const { return m_loop; }

private:
    /// Qt 6.4 does not join a QThread, whose OpenSSL state could then still be in use while the program exits.
    std::thread m_thread;
    QEventLoop* m_loop = nullptr;
};

} // namespace leaseline::feed
