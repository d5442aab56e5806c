#pragma once

#include "model/recording/markstore.h"

#include <QFileSystemWatcher>

#include <set>

namespace leaseline::feed {

/// Notices at once when any process puts a mark into a recording, so that the recorder can take samples for it.
class MarkWatcher {
public:
    MarkWatcher(const QString& path, std::function<void(Instant)> onNewMark);

    /// Call this with the present path now and then, because the system stops watching a file that is renamed.
    void follow(const QString& path);

private:
    void fileChanged();

    std::function<void(Instant)> m_onNewMark;
    recording::MarkStore m_store;
    QFileSystemWatcher m_file;
    std::optional<qint64> m_knownChecksum;
    std::set<Instant> m_knownTimes;
};

} // namespace leaseline::feed
