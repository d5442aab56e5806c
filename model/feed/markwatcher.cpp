#include "model/feed/markwatcher.h"

namespace leaseline::feed {

MarkWatcher::MarkWatcher(const QString& path, std::function<void(Instant)> onNewMark)
    : m_onNewMark(std::move(onNewMark))
    , m_store(path)
{
    QObject::connect(&m_file, &QFileSystemWatcher::fileChanged, [this] { fileChanged(); });
    follow(path);
}

void MarkWatcher::follow(const QString& path)
{
    if (!m_file.files().contains(path))
        m_file.addPath(path);
}

void MarkWatcher::fileChanged()
{
    // Nearly every change is the recorder's own flush, which leaves the marks alone.
    const auto checksum = m_store.storedChecksum();
    if (!checksum || checksum == m_knownChecksum)
        return;
    const auto marks = m_store.read();
    if (!marks)
        return;
    m_knownChecksum = checksum;
    for (const auto& mark : *marks) {
        if (m_knownTimes.insert(mark.time).second)
            m_onNewMark(mark.time);
    }
}

} // namespace leaseline::feed
