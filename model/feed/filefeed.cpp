#include "model/feed/filefeed.h"

#include "model/recording/markstore.h"
#include "model/recording/reader.h"

#include <QTimer>

#include <atomic>
#include <future>

namespace leaseline::feed {

namespace {

constexpr auto pollPeriod = 500ms;
/// A writer flushes each second, so after this many empty polls it has stopped.
constexpr int emptyPollsUntilStopped = 10;

/// Stops early if `goOn` returns false.
std::optional<Error> readAll(recording::Reader& reader, analysis::Analyzer& analyzer, const std::function<bool()>& goOn)
{
    const auto marks = recording::MarkStore(reader.path()).read();
    if (marks)
        analyzer.setMarks(*marks);
    // Decoding and analysis take about as long as each other, so one batch is analysed while the next is read.
    std::future<void> analysing;
    while (goOn()) {
        auto observations = reader.read();
        if (analysing.valid())
            analysing.get();
        if (!observations)
            return observations.error();
        if (observations->empty())
            break;
        analysing = std::async(std::launch::async, [&analyzer, batch = std::move(*observations)] {
            for (const auto& observation : batch)
                analyzer.add(observation);
        });
    }
    return marks ? std::nullopt : std::optional(marks.error());
}

} // namespace

Result<std::shared_ptr<analysis::Analyzer>> loadRecording(const QString& path,
                                                          const std::function<void(double)>& onProgress)
{
    const auto reader = recording::Reader::open(path);
    if (!reader)
        return reader.error();
    auto analyzer = std::make_shared<analysis::Analyzer>();
    const auto goOn = [&] {
        if (onProgress)
            onProgress((*reader)->progress());
        return true;
    };
    if (const auto error = readAll(**reader, *analyzer, goOn))
        return *error;
    if (analyzer->timeline().end == Instant())
        return Error{path + " holds no observations yet. Let the recording run for a moment."};
    return analyzer;
}

/// The part of the feed that reads the file and folds it, on a thread of its own.
class FileFeed::Follower {
public:
    explicit Follower(FileFeed& feed)
        : m_feed(&feed)
        , m_toFeed(feed.mailbox().address())
        , m_status{.path = feed.path()}
    {
        m_worker.post([this] { load(); });
    }

    ~Follower()
    {
        m_isCancelled = true;
        m_worker.runAndWait([this] { m_reader.reset(); });
    }

    Q_DISABLE_COPY_MOVE(Follower)

private:
    struct Status {
        QString path;
        QString problem;
        bool isGrowing = false;

        bool operator==(const Status&) const = default;
    };

    void load()
    {
        auto opened = recording::Reader::open(m_status.path);
        std::optional<Error> error;
        if (opened) {
            m_reader = std::move(*opened);
            error = readAll(*m_reader, m_analyzer, [this] {
                sendProgress();
                return !m_isCancelled;
            });
        } else {
            error = opened.error();
        }
        m_status.problem = error.value_or(Error()).message;
        sendSnapshot();
        if (error || m_analyzer.timeline().ended)
            m_reader.reset();
        poll();
    }

    void poll()
    {
        if (!m_reader || m_isCancelled)
            return;
        const auto observations = m_reader->read();
        const bool grew = observations && !observations->empty();
        if (grew) {
            for (const auto& observation : *observations)
                m_analyzer.add(observation);
        }
        m_emptyPolls = grew ? 0 : m_emptyPolls + 1;
        const bool ended = m_analyzer.timeline().ended;
        const Status status{m_reader->path(), observations ? QString() : observations.error().message,
                            !ended && (grew || (m_status.isGrowing && m_emptyPolls < emptyPollsUntilStopped))};
        if (std::exchange(m_status, status) != status || grew)
            sendSnapshot();
        if (ended)
            m_reader.reset();
        else
            QTimer::singleShot(pollPeriod, m_worker.context(), [this] { poll(); });
    }

    void sendProgress()
    {
        m_toFeed.sendLatest([feed = m_feed, progress = m_reader->progress()] {
            feed->m_progress = progress;
            emit feed->changed();
        });
    }

    void sendSnapshot()
    {
        m_toFeed.sendLatest([feed = m_feed, status = m_status, timeline = m_analyzer.timeline()]() mutable {
            feed->m_progress.reset();
            feed->m_isGrowing = status.isGrowing;
            feed->setPath(status.path);
            feed->setProblem(status.problem);
            feed->setTimeline(std::move(timeline));
            emit feed->changed();
        });
    }

    /// The feed may be gone, so it is used only inside messages to it.
    FileFeed* m_feed;
    Mailbox::Address m_toFeed;
    std::atomic<bool> m_isCancelled = false;
    Status m_status;
    int m_emptyPolls = 0;
    std::unique_ptr<recording::Reader> m_reader;
    analysis::Analyzer m_analyzer;
    Worker m_worker;
};

FileFeed::FileFeed(const QString& path)
    : Feed(path)
    , m_follower(new Follower(*this))
{
}

FileFeed::~FileFeed() = default;

} // namespace leaseline::feed
