#pragma once

#include <QThread>

#include <functional>

namespace leaseline::feed {

/// A thread with an event loop, which runs what is posted to it in order.
class Worker {
public:
    explicit Worker(const QString& name);
    /// Waits for what has been posted.
    ~Worker();
    Q_DISABLE_COPY_MOVE(Worker)

    void post(std::function<void()> work);
    /// Not from the worker's own thread.
    void runAndWait(std::function<void()> work);

    /// Lives on the thread, and its children end there.
    QObject* context() const { return m_context; }

private:
    QThread m_thread;
    QObject* m_context;
};

} // namespace leaseline::feed
