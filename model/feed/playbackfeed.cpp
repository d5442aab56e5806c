#include "model/feed/playbackfeed.h"

#include "model/recording/reader.h"

#include <QFile>

namespace leaseline::feed {

namespace {

Result<Observations> readCopy(const QString& source, const QString& copy)
{
    if (!QFile::copy(source, copy) || !QFile::setPermissions(copy, QFile::ReadOwner | QFile::WriteOwner))
        return Error{"Can't copy the recording to " + QDir::tempPath() + ". Free some space there, or set TMPDIR."};
    const auto reader = recording::Reader::open(copy);
    if (!reader)
        return reader.error();
    for (Observations all;;) {
        auto more = (*reader)->read();
        if (!more)
            return more;
        if (more->empty())
            return all;
        std::ranges::move(*more, std::back_inserter(all));
    }
}

} // namespace

PlaybackFeed::PlaybackFeed(const QString& source, Duration history)
    : Feed({})
    , m_history(history)
{
    setPath(m_folder.filePath("demo.leaseline"));
    m_pace.setInterval(250ms);
    connect(&m_pace, &QTimer::timeout, this, &PlaybackFeed::play);
    m_reading.post([this, source] { load(source); });
}

void PlaybackFeed::load(const QString& source)
{
    deliver([this, observations = readCopy(source, path())] {
        if (!observations) {
            setProblem(observations.error().message);
            return;
        }
        m_observations = *observations;
        m_clock.start();
        m_pace.start();
        play();
    });
}

void PlaybackFeed::play()
{
    const Instant now(m_history + std::chrono::milliseconds(m_clock.elapsed()));
    const auto waiting = std::span(m_observations).subspan(m_played);
    const std::span due(waiting.begin(), std::ranges::upper_bound(waiting, now, {}, &Observation::time));
    m_played += due.size();
    if (m_played == m_observations.size())
        m_pace.stop();
    add(due);
}

} // namespace leaseline::feed
