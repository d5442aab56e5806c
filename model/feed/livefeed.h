#pragma once

#include "model/collect/collection.h"
#include "model/feed/feed.h"
#include "model/feed/worker.h"

namespace leaseline::feed {

/// Collects from a cluster and records it. Destroying it ends the run, and completes the file in the background.
class LiveFeed : public Feed {
    Q_OBJECT

public:
    /// With an empty path nothing is recorded. If the file can't be created, `problem` soon says so, and the feed
    /// works all the same.
    explicit LiveFeed(const QString& path);
    ~LiveFeed() override;

    void start(const kube::ClusterAccess& access, const collect::Settings& settings,
               const RunClock::Source& clock = RunClock::system());
    /// Calls a function of the collection on its thread, such as `&Collection::trustSchedulerPods`.
    void tell(void (collect::Collection::*request)());
    /// Lets a watch that is behind catch up, then takes a last sample of every source. `finished` follows within 35 s.
    void finish();
    /// For an owner that can't wait for `finished`: once the feed is destroyed, a last sample of every source is
    /// taken in the background before the run ends. A source gets 2 s to answer.
    void sampleWhenDestroyed();

    // These two wait for SQLite, so the window must not call them.
    /// Returns when the file has been created, or `problem` says why not.
    void waitForFile();
    /// Ends the run and completes the file. The timeline and `problem` are final when it returns.
    void stop();

    bool hasUsableFile() const override { return m_isFileCreated && Feed::hasUsableFile(); }
    bool isLive() const override { return m_isRunning; }

signals:
    /// Each source has had its first answer or failure, and the timeline shows it.
    void ready();
    void finished();
    /// The file has moved, or was restored.
    void fileNews(const QString& text);

private:
    class Pipeline;

    void finishBy(Instant deadline);

    bool m_isRunning = false;
    bool m_isFileCreated = false;
    BackgroundPtr<Pipeline> m_pipeline;
};

} // namespace leaseline::feed
