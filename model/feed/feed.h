#pragma once

#include "model/analysis/fold/analyzer.h"

#include <QObject>

namespace leaseline::feed {

/// One run's timeline as it grows, for the thread that made the feed. Reading, collecting and writing happen on
/// other threads, and whatever they still send once the feed is gone is dropped.
class Feed : public QObject {
    Q_OBJECT

public:
    const Timeline& timeline() const { return m_analyzer->timeline(); }
    /// The recording's file. Empty if there is none.
    const QString& path() const { return m_path; }
    /// What is wrong with the file, if anything.
    const QString& problem() const { return m_problem; }
    /// Whether more is coming.
    virtual bool isLive() const = 0;

    /// On the run's clock. The timeline of a live run ends a little before it.
    virtual Instant now() const
    {
        return timeline().end + std::max(Duration::zero(), wallNow() - timeline().clock.at(timeline().end));
    }

    void setMarks(const Marks& marks);
    void setZone(const QTimeZone& zone);

signals:
    void changed();

protected:
    explicit Feed(QString path)
        : m_path(std::move(path))
    {
    }

    void add(std::span<const Observation> observations);
    void adopt(std::shared_ptr<analysis::Analyzer> analyzer);
    void setProblem(const QString& problem);
    void setPath(const QString& path) { m_path = path; }
    /// From any thread, to the feed's.
    void deliver(std::function<void()> work);

private:
    QString m_path;
    QString m_problem;
    QTimeZone m_zone;
    std::shared_ptr<analysis::Analyzer> m_analyzer = std::make_shared<analysis::Analyzer>();
};

} // namespace leaseline::feed
