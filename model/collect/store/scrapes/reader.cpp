#include "model/collect/store/scrapes/reader.h"

namespace leaseline::prometheus {

void Reader::read(const Window& window, Done done)
{
    m_window = window;
    m_done = std::move(done);
    m_partial.clear();
    // The last samples of a job that has stopped working must not hide one that still works.
    m_jobSearchFrom = m_scrapes.unscrapedSince().value_or(m_jobSearchFrom);
    if (window.knowsJobs && !m_jobs.names.isEmpty())
        askForScrapeTimes();
    else
        m_store.query(liveJobsQuery(m_store.address().selector(), jobSearchLength()), window.until,
                      thenCall(&Reader::takeLiveJobs));
}

Store::Answered Reader::thenCall(void (Reader::*goOn)(const Answer&))
{
    return [this, goOn](const Result<Answer, kube::Failure>& answer) {
        if (!answer) {
            std::exchange(m_done, {})(answer.error());
            return;
        }
        if (m_partial.isEmpty())
            m_partial = answer->partial;
        std::invoke(goOn, this, *answer);
    };
}

Duration Reader::jobSearchLength() const
{
    return m_window.until - std::max(m_window.after, m_jobSearchFrom);
}

void Reader::takeLiveJobs(const Answer& answer)
{
    if (!acceptJobs(answer))
        return;
    if (m_jobs.names.isEmpty())
        m_store.query(deadJobsQuery(m_store.address().selector(), jobSearchLength()), m_window.until,
                      thenCall(&Reader::takeDeadJobs));
    else
        askForScrapeTimes();
}

void Reader::takeDeadJobs(const Answer& answer)
{
    if (!acceptJobs(answer))
        return;
    m_jobs.areDead = true;
    m_jobs.names.isEmpty() ? takeScrapeTimes({}) : askForScrapeTimes();
}

bool Reader::acceptJobs(const Answer& answer)
{
    auto found = schedulerJobsIn(answer, m_store.address().selector());
    // A cluster that begins where another ended must not continue its lines.
    if (found && !found->cluster.isEmpty() && !m_jobs.cluster.isEmpty() && found->cluster != m_jobs.cluster)
        found = kube::Failure{kube::Fault::Malformed,
                              "the store holds several clusters: " + m_jobs.cluster + " and " + found->cluster,
                              "Choose one with --prometheus-selector."};
    if (!found) {
        m_jobs.names.clear();
        std::exchange(m_done, {})(found.error());
        return false;
    }
    if (found->replaces(m_jobs))
        m_jobs = *found;
    return true;
}

void Reader::askForScrapeTimes()
{
    m_store.select(scrapeTimesSelection(m_jobs, m_store.address().selector(), m_window.until - m_window.after),
                   m_window.until, thenCall(&Reader::takeScrapeTimes));
}

void Reader::takeScrapeTimes(const Answer& answer)
{
    // Prometheus 3 leaves out the sample at a range's very start.
    if (const auto oldest = m_scrapes.takeScrapeTimes(answer, m_window.settled))
        m_store.select(samplesSelection(m_jobs, m_store.address().selector(), m_window.until - *oldest + 1ms),
                       m_window.until, thenCall(&Reader::takeSamples));
    else
        takeSamples({});
}

void Reader::takeSamples(const Answer& answer)
{
    std::exchange(m_done, {})(Batch{m_scrapes.take(answer, m_window.settled), m_partial});
}

SourceFailed noSchedulersIn(const Address& address, Instant since)
{
    return {Target::anyScheduler(), GapCause::Empty, address.shown() + " has no samples of a scheduler",
            address.selector().isEmpty() ? "Check that the store scrapes kube-scheduler, and the tenant."
                                         : "Check --prometheus-selector.",
            since};
}

SourceFailed partialResults(const QString& warning, Instant since)
{
    return {Target::only(Source::Prometheus), GapCause::Malformed, "partial results: " + warning,
            "Mend the part of the store that it names. Scrapes that came whole are used.", since};
}

} // namespace leaseline::prometheus
