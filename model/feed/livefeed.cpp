#include "model/feed/livefeed.h"

#include "model/analysis/fold/analyzer.h"
#include "model/feed/markwatcher.h"
#include "model/kube/limits.h"
#include "model/recording/writer.h"

#include <QSemaphore>
#include <QTimer>

#include <atomic>

namespace leaseline::feed {

using collect::Collection;

/// The three threads of a live run: one collects, one folds and one writes. They are apart so that neither a long
/// fold nor a slow disk can delay the times at which events are seen, and a locked file can't freeze the timeline.
class LiveFeed::Pipeline {
public:
    explicit Pipeline(LiveFeed& feed)
        : m_feed(&feed)
        , m_toFeed(feed.mailbox().address())
    {
        if (!feed.path().isEmpty())
            m_writing.post([this, path = feed.path()] { createFile(path); });
    }

    ~Pipeline()
    {
        constexpr Duration longestWaitForSample = 2s;
        if (m_samplesWhenDestroyed) {
            const auto sampled = std::make_shared<QSemaphore>();
            sampleNow([sampled] { sampled->release(); });
            sampled->tryAcquire(1, int(longestWaitForSample / 1ms));
        }
        stop();
    }

    Q_DISABLE_COPY_MOVE(Pipeline)

    void start(const kube::ClusterAccess& access, const collect::Settings& settings, const RunClock::Source& clock)
    {
        m_collecting.post([this, access, settings, clock] { startCollecting(access, settings, clock); });
    }

    /// Runs the request on the collecting thread, unless the run has not started or is over.
    void withCollection(const std::function<void(Collection&)>& request)
    {
        m_collecting.post([this, request] {
            if (m_collection)
                request(*m_collection);
        });
    }

    /// `whenSampled` is called on the collecting thread.
    void sampleNow(const std::function<void()>& whenSampled)
    {
        withCollection([whenSampled](Collection& collection) {
            connect(&collection, &Collection::sampled, &collection, whenSampled, Qt::SingleShotConnection);
            collection.sampleNow();
        });
    }

    void sampleWhenDestroyed() { m_samplesWhenDestroyed = true; }

    void waitForWriting()
    {
        m_writing.runAndWait([] {});
    }

    void stop()
    {
        m_collecting.runAndWait([this] {
            if (m_collection)
                m_collection->stop();
            m_collection.reset();
            sendToFold();
            sendToWriter();
        });
        m_folding.runAndWait([] {});
        m_writing.runAndWait([this] {
            m_markWatcher.reset();
            m_writer.reset();
        });
    }

private:
    void startCollecting(const kube::ClusterAccess& access, const collect::Settings& settings,
                         const RunClock::Source& clock)
    {
        m_collection = std::make_unique<Collection>(access, settings, clock);
        auto* collection = m_collection.get();
        // Waking a thread costs more than folding an observation, so they go in batches.
        auto* batching = new QTimer(collection);
        batching->setSingleShot(true);
        batching->setInterval(toTimeout(std::min<Duration>(settings.interval, 1s) / 3));
        connect(batching, &QTimer::timeout, collection, [this] { sendToFold(); });
        connect(collection, &Collection::observed, collection, [this, batching](const Observation& observation) {
            m_unfolded.push_back(observation);
            m_unwritten.push_back(observation);
            if (!batching->isActive())
                batching->start();
            if (std::holds_alternative<Tick>(observation.fact) || std::holds_alternative<RunStarted>(observation.fact))
                sendToWriter();
        });
        connect(collection, &Collection::ready, collection, [this] {
            sendToFold();
            // By way of the folding thread, so that it arrives after the snapshot with the first answers.
            m_folding.post([this] { m_toFeed.send([feed = m_feed] { emit feed->ready(); }); });
        });
        collection->start();
    }

    void sendToFold()
    {
        if (!m_unfolded.empty())
            m_folding.post([this, batch = std::exchange(m_unfolded, {})] { fold(batch); });
    }

    void sendToWriter()
    {
        ++m_batchesToWrite;
        m_writing.post([this, batch = std::exchange(m_unwritten, {})] { write(batch); });
    }

    void fold(const Observations& batch)
    {
        for (const auto& observation : batch)
            m_analyzer.add(observation);
        m_toFeed.sendLatest([feed = m_feed, timeline = m_analyzer.timeline()]() mutable {
            feed->setTimeline(std::move(timeline));
            emit feed->changed();
        });
    }

    void createFile(const QString& path)
    {
        auto writer = recording::Writer::create(path);
        if (!writer) {
            reportProblem(writer.error().message);
            return;
        }
        m_writer = std::move(*writer);
        m_markWatcher = std::make_unique<MarkWatcher>(path, [this](Instant mark) {
            withCollection([mark](Collection& collection) { collection.sampleAt(mark); });
        });
        m_toFeed.send([feed = m_feed] {
            feed->m_isFileCreated = true;
            emit feed->changed();
        });
    }

    void write(const Observations& batch)
    {
        const bool isNewestBatch = --m_batchesToWrite == 0;
        if (!m_writer)
            return;
        for (const auto& observation : batch)
            m_writer->append(observation);
        // On a locked file each flush takes seconds to fail, so batches that have piled up share one.
        if (!isNewestBatch)
            return;
        reportProblem(m_writer->flush().value_or(Error()).message);
        m_markWatcher->follow(m_writer->path());
        if (const auto news = m_writer->takeNews(); !news.isEmpty())
            m_toFeed.send([feed = m_feed, news, path = m_writer->path()] {
                feed->setPath(path);
                emit feed->fileNews(news);
            });
    }

    void reportProblem(const QString& problem)
    {
        if (std::exchange(m_reportedProblem, problem) != problem)
            m_toFeed.send([feed = m_feed, problem] {
                feed->setProblem(problem);
                emit feed->changed();
            });
    }

    /// The feed may be gone, so it is used only inside messages to it.
    LiveFeed* m_feed;
    Mailbox::Address m_toFeed;
    bool m_samplesWhenDestroyed = false;
    std::atomic<int> m_batchesToWrite = 0;

    // Used only on the collecting thread.
    std::unique_ptr<Collection> m_collection;
    Observations m_unfolded;
    Observations m_unwritten;

    // Used only on the folding thread.
    analysis::Analyzer m_analyzer;

    // Used only on the writing thread.
    std::unique_ptr<recording::Writer> m_writer;
    std::unique_ptr<MarkWatcher> m_markWatcher;
    QString m_reportedProblem;

    Worker m_writing;
    Worker m_folding;
    Worker m_collecting;
};

LiveFeed::LiveFeed(const QString& path)
    : Feed(path)
    , m_pipeline(new Pipeline(*this))
{
}

LiveFeed::~LiveFeed() = default;

void LiveFeed::start(const kube::ClusterAccess& access, const collect::Settings& settings,
                     const RunClock::Source& clock)
{
    m_isRunning = true;
    m_pipeline->start(access, settings, clock);
}

void LiveFeed::tell(void (Collection::*request)())
{
    m_pipeline->withCollection(request);
}

void LiveFeed::finish()
{
    constexpr Duration longestCatchUp = 30s;
    finishBy(now() + longestCatchUp);
}

void LiveFeed::finishBy(Instant deadline)
{
    if (timeline().isCatchingUp && now() < deadline) {
        QTimer::singleShot(200ms, this, [this, deadline] { finishBy(deadline); });
        return;
    }
    auto* timeout = new QTimer(this);
    connect(timeout, &QTimer::timeout, this, &LiveFeed::finished);
    connect(this, &LiveFeed::finished, timeout, &QObject::deleteLater);
    timeout->start(toTimeout(kube::limits::answerTime));
    m_pipeline->sampleNow([this, toFeed = mailbox().address()] { toFeed.send([this] { emit finished(); }); });
}

void LiveFeed::sampleWhenDestroyed()
{
    m_pipeline->sampleWhenDestroyed();
}

void LiveFeed::waitForFile()
{
    m_pipeline->waitForWriting();
    mailbox().deliverNow();
}

void LiveFeed::stop()
{
    m_isRunning = false;
    m_pipeline->stop();
    mailbox().deliverNow();
}

} // namespace leaseline::feed
