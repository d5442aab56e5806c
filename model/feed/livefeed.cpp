#include "model/feed/livefeed.h"

#include <QCoreApplication>

namespace leaseline::feed {

LiveFeed::LiveFeed(const QString& path)
    : Feed(path)
{
    if (path.isEmpty())
        return;
    QString problem;
    m_writing.runAndWait([&] {
        auto writer = recording::Writer::create(path);
        if (writer)
            m_writer = std::move(*writer);
        else
            problem = writer.error().message;
    });
    setProblem(problem);
}

LiveFeed::~LiveFeed()
{
    blockSignals(true);
    stop();
}

void LiveFeed::start(const kube::ClusterAccess& access, const collect::Settings& settings,
                     const RunClock::Source& clock)
{
    m_running = true;
    m_collecting.post([this, access, settings, clock] {
        using collect::Collection;
        m_collection = std::make_unique<Collection>(access, settings, clock);
        // Waking a thread costs more than analysing an observation, so they go in batches.
        auto* batching = new QTimer(m_collection.get());
        batching->setSingleShot(true);
        batching->setInterval(toTimeout(std::min<Duration>(settings.interval, 1s) / 3));
        connect(batching, &QTimer::timeout, m_collection.get(), [this] { handOver(); });
        connect(m_collection.get(), &Collection::observed, m_collection.get(),
                [this, batching](const Observation& observation) {
                    m_unanalysed.push_back(observation);
                    m_unwritten.push_back(observation);
                    if (!batching->isActive())
                        batching->start();
                    if (std::holds_alternative<Tick>(observation.fact)
                        || std::holds_alternative<RunStarted>(observation.fact))
                        write();
                });
        connect(m_collection.get(), &Collection::ready, m_collection.get(), [this] {
            handOver();
            deliver([this] { emit ready(); });
        });
        m_collection->start();
    });
}

void LiveFeed::stop()
{
    m_running = false;
    m_collecting.runAndWait([this] {
        if (m_collection)
            m_collection->stop();
        m_collection.reset();
        handOver();
        write();
    });
    m_writing.runAndWait([this] { m_writer.reset(); });
    QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
}

void LiveFeed::tell(void (collect::Collection::*request)())
{
    m_collecting.post([this, request] {
        if (m_collection)
            std::invoke(request, *m_collection);
    });
}

void LiveFeed::handOver()
{
    if (!m_unanalysed.empty())
        deliver([this, batch = std::exchange(m_unanalysed, {})] { add(batch); });
}

void LiveFeed::write()
{
    m_writing.post([this, batch = std::exchange(m_unwritten, {})] {
        if (!m_writer)
            return;
        for (const auto& observation : batch)
            m_writer->append(observation);
        if (const auto problem = m_writer->flush().value_or(Error()).message;
            std::exchange(m_writeProblem, problem) != problem)
            deliver([this, problem] { setProblem(problem); });
    });
}

} // namespace leaseline::feed
