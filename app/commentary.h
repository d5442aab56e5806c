#pragma once

#include "model/feed/feed.h"
#include "model/report/causes/causenews.h"
#include "model/report/status/requesttext.h"

namespace leaseline::app {

/// Prints a line for each change of leader, each new gap, restart, finding, incident and bottleneck, and each problem
/// with the file.
class Commentary : public QObject {
public:
    explicit Commentary(const feed::Feed& feed);

private:
    void update();
    void tellRestarts();
    void say(Instant time, const QString& text) const;

    const feed::Feed& m_feed;
    size_t m_changes = 0;
    size_t m_etcdChanges = 0;
    size_t m_sheddings = 0;
    Instant m_lastRaised;
    std::map<Target, size_t> m_gaps;
    std::map<Target, size_t> m_restarts;
    QString m_problem;
    report::RequestNews m_requests;
    report::CauseNews m_causes;
};

} // namespace leaseline::app
