#pragma once

#include "model/analysis/fold/analyzer.h"
#include "model/base/result.h"
#include "model/feed/feed.h"
#include "model/feed/worker.h"

namespace leaseline::feed {

/// Reads a whole recording on the calling thread. `onProgress` gets shares from 0 to 1.
Result<std::shared_ptr<analysis::Analyzer>> loadRecording(const QString& path,
                                                          const std::function<void(double)>& onProgress = {});

/// Opens a recording, and follows it while it is still being written. A damaged one is shown up to the damage.
class FileFeed : public Feed {
    Q_OBJECT

public:
    explicit FileFeed(const QString& path);
    ~FileFeed() override;

    bool isLive() const override { return m_isGrowing; }
    /// From 0 to 1 while the file is being opened, and nothing afterwards.
    std::optional<double> progress() const { return m_progress; }

private:
    class Follower;

    std::optional<double> m_progress = 0;
    bool m_isGrowing = false;
    BackgroundPtr<Follower> m_follower;
};

} // namespace leaseline::feed
