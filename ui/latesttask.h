#pragma once

#include "model/feed/mailbox.h"
#include "model/feed/worker.h"

#include <atomic>
#include <memory>

namespace leaseline::ui {

/// Computes something off the GUI thread, where only the latest request matters. A new request drops the one before
/// it, whether that is waiting, running or done. So does destroying the task, which does not wait.
class LatestTask {
public:
    LatestTask() = default;
    ~LatestTask() { cancel(); }
    Q_DISABLE_COPY_MOVE(LatestTask)

    /// `compute` runs on a worker thread and may outlive the task, so it must own all that it reads. `use` then gets
    /// its result on the task's thread.
    template <typename Compute, typename Use>
    void run(Compute compute, Use use)
    {
        const int request = ++*m_latest;
        const auto isLatest = [latest = m_latest, request] { return *latest == request; };
        m_worker->post([compute, use, isLatest, toTask = m_mailbox.address()] {
            if (!isLatest())
                return;
            toTask.send([use, isLatest, result = compute()] {
                if (isLatest())
                    use(result);
            });
        });
    }

    void cancel() { ++*m_latest; }

private:
    std::shared_ptr<std::atomic<int>> m_latest = std::make_shared<std::atomic<int>>(0);
    feed::Mailbox m_mailbox;
    feed::BackgroundPtr<feed::Worker> m_worker{new feed::Worker};
};

} // namespace leaseline::ui
