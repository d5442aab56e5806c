#include "model/feed/markfeed.h"

#include "model/recording/markstore.h"

#include <QTimer>

namespace leaseline::feed {

/// The part of the feed that uses the file, on a thread of its own.
class MarkFeed::Poller {
public:
    Poller(MarkFeed& feed, const QString& path)
        : m_feed(&feed)
        , m_toFeed(feed.m_mailbox.address())
    {
        m_worker.post([this, path] {
            m_store = std::make_unique<recording::MarkStore>(path);
            auto* timer = new QTimer(m_worker.context());
            connect(timer, &QTimer::timeout, [this] { poll(); });
            timer->start(1s);
            poll();
        });
    }

    ~Poller()
    {
        m_worker.runAndWait([this] { m_store.reset(); });
    }

    Q_DISABLE_COPY_MOVE(Poller)

    void put(const Mark& mark)
    {
        m_worker.post([this, mark] {
            if (const auto error = mark.text.isEmpty() ? m_store->remove(mark.id) : m_store->put(mark))
                m_toFeed.send([feed = m_feed, mark, error] { emit feed->failed(mark, error->message); });
            poll();
        });
    }

private:
    void poll()
    {
        if (!m_store)
            return;
        // A locked file is no failure here: the next poll tries again.
        const auto marks = m_store->read();
        if (marks && std::exchange(m_reportedMarks, *marks) != *marks)
            m_toFeed.send([feed = m_feed, marks] { emit feed->changed(*marks); });
        else if (m_store->isDamaged() && !std::exchange(m_hasReportedDamage, true))
            m_toFeed.send([feed = m_feed, marks] { emit feed->damaged(marks.error().message); });
    }

    /// The feed may be gone, so it is used only inside messages to it.
    MarkFeed* m_feed;
    Mailbox::Address m_toFeed;
    std::unique_ptr<recording::MarkStore> m_store;
    std::optional<Marks> m_reportedMarks;
    bool m_hasReportedDamage = false;
    Worker m_worker;
};

MarkFeed::MarkFeed(const QString& path)
    : m_poller(new Poller(*this, path))
{
}

MarkFeed::~MarkFeed() = default;

void MarkFeed::put(const Mark& mark)
{
    m_poller->put(mark);
}

} // namespace leaseline::feed
