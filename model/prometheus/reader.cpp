#include "model/prometheus/reader.h"

namespace leaseline::prometheus {

void Reader::read(const Window& window, Done done)
{
    m_window = window;
    m_done = std::move(done);
    m_partial.clear();
    if (window.knowsJobs && !m_survey.jobs.isEmpty())
        askForPulse();
    else
        ask(surveyQuery(m_store.address().selector(), window.until - window.after), &Reader::takeSurvey);
}

void Reader::ask(const QString& query, void (Reader::*goOn)(const Answer&))
{
    m_store.query(query, m_window.until, [this, goOn](const Result<Answer, kube::Failure>& answer) {
        if (!answer) {
            std::exchange(m_done, {})(answer.error());
            return;
        }
        if (m_partial.isEmpty())
            m_partial = answer->partial;
        std::invoke(goOn, this, *answer);
    });
}

void Reader::takeSurvey(const Answer& answer)
{
    auto survey = surveyOf(answer, m_store.address().selector());
    // A cluster that begins where another ended must not continue its lines.
    if (survey && !survey->cluster.isEmpty() && !m_survey.cluster.isEmpty() && survey->cluster != m_survey.cluster)
        survey = kube::Failure{kube::Fault::Malformed,
                               "the store holds several clusters: " + m_survey.cluster + " and " + survey->cluster,
                               "Choose one with --prometheus-selector."};
    if (!survey) {
        m_survey.jobs.clear();
        std::exchange(m_done, {})(survey.error());
        return;
    }
    if (!survey->jobs.isEmpty())
        m_survey = *survey;
    m_survey.jobs.isEmpty() ? takeSamples({}) : askForPulse();
}

void Reader::askForPulse()
{
    ask(pulseQuery(m_survey, m_store.address().selector(), m_window.until - m_window.after), &Reader::takePulse);
}

void Reader::takePulse(const Answer& answer)
{
    // Prometheus 3 leaves out the sample at a range's very start.
    if (const auto oldest = m_scrapes.oldestNeeded(answer))
        ask(samplesQuery(m_survey, m_store.address().selector(), m_window.until - *oldest + 1ms), &Reader::takeSamples);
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
