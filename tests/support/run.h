#pragma once

#include "model/feed/livefeed.h"

#include <QJsonObject>

namespace leaseline::test {

/// A live run in this process, without a file.
class Run : public feed::LiveFeed {
public:
    /// Returns once each source has answered or failed. The intervals are short unless the settings say otherwise.
    explicit Run(const kube::ClusterAccess& access, const collect::Settings& settings = quick({}),
                 const RunClock::Source& clock = RunClock::system());
    /// Waits for the collectors to stop, so that none is still talking to a server when the next test starts.
    ~Run() override;

    static collect::Settings quick(const QString& schedulerUrl = {});

    /// `scheduler cp-1 unreachable`, with ` open` if it is.
    QStringList gaps(std::optional<Source> source = {}) const;
    Gap firstGap(Source source) const;
    bool isGood(Source source) const { return timeline().healthOf(source).isGood(); }
    QJsonObject summary() const;
};

} // namespace leaseline::test
