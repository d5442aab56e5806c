#pragma once

#include "model/feed/feed.h"
#include "model/feed/worker.h"
#include "model/recording/reader.h"

#include <atomic>

namespace leaseline::feed {

/// Reads a whole recording on the calling thread. `onProgress` gets shares from 0 to 1.
Result<std::shared_ptr<analysis::Analyzer>> loadRecording(const QString& path,
                                                          const std::function<void(double)>& onProgress = {});

/// Opens a recording, and follows it while it is still being written. Of a damaged one it gives what is intact.
class FileFeed : public Feed {
    Q_OBJECT

public:
    explicit FileFeed(const QString& path);
    ~FileFeed() override;

    bool isLive() const override { return m_growing; }
    /// From 0 to 1 while it is being opened.
    std::optional<double> progress() const { return m_progress; }

private:
    void load();
    void follow();

    std::optional<double> m_progress = 0;
    bool m_growing = false;
    int m_quietPolls = 0;
    std::atomic<bool> m_cancelled = false;
    /// Touched only on the worker's thread.
    std::unique_ptr<recording::Reader> m_reader;
    Worker m_reading;
};

} // namespace leaseline::feed
