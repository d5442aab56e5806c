#pragma once

#include <QEventLoop>

#include <functional>
#include <memory>
#include <thread>

namespace leaseline::feed {

/// A thread with an event loop, which runs what is posted to it in order.
class Worker {
public:
    Worker();
    /// Waits until all posted work is done. An owner on the GUI thread avoids that with a `BackgroundPtr`.
    ~Worker();
    Q_DISABLE_COPY_MOVE(Worker)

    void post(std::function<void()> work);
    /// Calling this on the worker's own thread is a deadlock.
    void runAndWait(std::function<void()> work);

    /// A parent for objects, such as timers, that must live and be destroyed on the worker's thread.
    QObject* context() const { return m_loop; }

private:
    /// Qt 6.4 does not join a QThread, whose OpenSSL state could then still be in use while the program exits.
    std::thread m_thread;
    QEventLoop* m_loop = nullptr;
};

/// Runs the clean-up on a thread of its own, and returns at once.
void cleanUpInBackground(std::function<void()> cleanUp);
/// Call this before the application object is destroyed, so that every recording is complete when the program exits.
void waitForBackgroundCleanUp();

struct DeleteInBackground {
    template <typename Object>
    void operator()(Object* object) const
    {
        cleanUpInBackground([object] { delete object; });
    }
};

/// Owns an object whose destructor waits for a `Worker`, without making the owner wait too. The object outlives its
/// owner for a while, so it must reach the owner only through a `Mailbox`.
template <typename Object>
using BackgroundPtr = std::unique_ptr<Object, DeleteInBackground>;

} // namespace leaseline::feed
