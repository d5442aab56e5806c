#include "model/feed/worker.h"

#include <future>

namespace leaseline::feed {

Worker::Worker()
{
    std::promise<QEventLoop*> made;
    auto loop = made.get_future();
    m_thread = std::thread([made = std::move(made)]() mutable {
        QEventLoop own;
        made.set_value(&own);
        own.exec();
    });
    m_loop = loop.get();
}

Worker::~Worker()
{
    post([this] { m_loop->quit(); });
    m_thread.join();
}

void Worker::post(std::function<void()> work)
{
    QMetaObject::invokeMethod(m_loop, std::move(work), Qt::QueuedConnection);
}

void Worker::runAndWait(std::function<void()> work)
{
    QMetaObject::invokeMethod(m_loop, std::move(work), Qt::BlockingQueuedConnection);
}

} // namespace leaseline::feed
