#include "model/feed/worker.h"

#include <future>
#include <mutex>
#include <utility>
#include <vector>

namespace leaseline::feed {

namespace {

struct CleanUps {
    std::mutex mutex;
    std::vector<std::future<void>> started;
};

CleanUps& cleanUps()
{
    static CleanUps all;
    return all;
}

} // namespace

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

void cleanUpInBackground(std::function<void()> cleanUp)
{
    auto& all = cleanUps();
    const std::scoped_lock lock(all.mutex);
    std::erase_if(all.started, [](const std::future<void>& each) {
        return each.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    all.started.push_back(std::async(std::launch::async, std::move(cleanUp)));
}

void waitForBackgroundCleanUp()
{
    auto& all = cleanUps();
    std::unique_lock lock(all.mutex);
    const auto started = std::exchange(all.started, {});
    lock.unlock();
    for (const auto& each : started)
        each.wait();
}

} // namespace leaseline::feed
