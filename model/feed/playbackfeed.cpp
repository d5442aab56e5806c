#include "model/feed/playbackfeed.h"

#include "model/analysis/fold/analyzer.h"
#include "model/recording/reader.h"

#include <QElapsedTimer>
#include <QFile>
#include <QTemporaryDir>
#include <QTimer>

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

/// The part of the feed that reads the copy and folds it, on a thread of its own.
class PlaybackFeed::Player {
public:
    Player(PlaybackFeed& feed, const QString& source, Duration headStart)
        : m_feed(&feed)
        , m_toFeed(feed.mailbox().address())
        , m_headStart(headStart)
    {
        feed.setPath(m_folder.filePath("demo.leaseline"));
        m_worker.post([this, source, copy = feed.path()] { load(source, copy); });
    }

private:
    void load(const QString& source, const QString& copy)
    {
        auto observations = readCopy(source, copy);
        if (!observations) {
            m_toFeed.send([feed = m_feed, problem = observations.error().message] {
                feed->setProblem(problem);
                emit feed->changed();
            });
            return;
        }
        m_observations = std::move(*observations);
        m_clock.start();
        playWhatIsDue();
    }

    void playWhatIsDue()
    {
        const Instant now(m_headStart + std::chrono::milliseconds(m_clock.elapsed()));
        for (; m_played < m_observations.size() && m_observations[m_played].time <= now; ++m_played)
            m_analyzer.add(m_observations[m_played]);
        const bool hasMore = m_played < m_observations.size();
        m_toFeed.sendLatest([feed = m_feed, hasMore, timeline = m_analyzer.timeline()]() mutable {
            feed->m_isPlaying = hasMore;
            feed->setTimeline(std::move(timeline));
            emit feed->changed();
        });
        if (hasMore)
            QTimer::singleShot(250ms, m_worker.context(), [this] { playWhatIsDue(); });
    }

    /// The feed may be gone, so it is used only inside messages to it.
    PlaybackFeed* m_feed;
    Mailbox::Address m_toFeed;
    Duration m_headStart;
    QTemporaryDir m_folder;
    Observations m_observations;
    size_t m_played = 0;
    QElapsedTimer m_clock;
    analysis::Analyzer m_analyzer;
    Worker m_worker;
};

PlaybackFeed::PlaybackFeed(const QString& source, Duration headStart)
    : Feed({})
    , m_player(new Player(*this, source, headStart))
{
}

PlaybackFeed::~PlaybackFeed() = default;

} // namespace leaseline::feed
