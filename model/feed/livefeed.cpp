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
        connect(m_collection.get(), &Collection::observed, this, [this](const Observation& observation) {
            add({&observation, 1});
        });
        connect(m_collection.get(), &Collection::ready, this, &LiveFeed::ready);
        connect(m_collection.get(), &Collection::observed, m_writing.context(), [this](const Observation& observation) {
            if (!m_writer)
                return;
            m_writer->append(observation);
            if (std::holds_alternative<Tick>(observation.fact) || std::holds_alternative<RunStarted>(observation.fact))
                flush();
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
    });
    m_writing.runAndWait([this] {
        if (m_writer)
            flush();
        m_writer.reset();
    });
    QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
}

void LiveFeed::tell(void (collect::Collection::*request)())
{
    m_collecting.post([this, request] {
        if (m_collection)
            std::invoke(request, *m_collection);
    });
}

void LiveFeed::flush()
{
    const auto problem = m_writer->flush().value_or(Error()).message;
    deliver([this, problem] { setProblem(problem); });
}

} // namespace leaseline::feed
