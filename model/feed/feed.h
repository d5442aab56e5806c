#pragma once

#include "model/feed/mailbox.h"
#include "model/timeline/timeline.h"

#include <QObject>
#include <QTimeZone>

#include <memory>

namespace leaseline::feed {

/// One run's timeline as it grows. Collecting, reading, folding and writing all happen on worker threads, which send
/// snapshots of the timeline to the thread that made the feed.
///
/// Making or destroying a feed never waits for a file: its workers finish in the background.
class Feed : public QObject {
    Q_OBJECT

public:
    /// The newest snapshot, which the event loop replaces in place. The reference stays valid as long as the feed, but
    /// one into a map or a list of the timeline does not.
    const Timeline& timeline() const { return m_timeline; }
    /// The timeline as it is now, to keep or to read on another thread. It shares its data with the feed.
    std::shared_ptr<const Timeline> snapshot() const;
    /// The recording's file. Empty if there is none.
    const QString& path() const { return m_path; }
    /// What is wrong with the file, if anything.
    const QString& problem() const { return m_problem; }
    /// Whether `path` is known to be an intact recording of this run, so that marks may be stored in it.
    virtual bool hasUsableFile() const { return m_problem.isEmpty() && m_timeline.end > Instant(); }
    /// Whether the timeline is still growing.
    virtual bool isLive() const = 0;

    /// The present on the run's clock. The timeline of a live run ends a little before it.
    virtual Instant now() const
    {
        return timeline().end + std::max(Duration::zero(), wallNow() - timeline().clock.at(timeline().end));
    }

    /// The marks and the zone apply at once, and to every later snapshot.
    void setMarks(const Marks& marks);
    void setZone(const QTimeZone& zone);

signals:
    void changed();

protected:
    explicit Feed(QString path)
        : m_path(std::move(path))
    {
    }

    Mailbox& mailbox() { return m_mailbox; }

    // These don't emit `changed`, so that a subclass can set several things and then emit it once.
    void setTimeline(Timeline timeline);
    void setProblem(const QString& problem) { m_problem = problem; }
    void setPath(const QString& path) { m_path = path; }

private:
    Timeline m_timeline;
    QString m_path;
    QString m_problem;
    QTimeZone m_zone;
    bool m_marksWereSet = false;
    Mailbox m_mailbox;
};

} // namespace leaseline::feed
