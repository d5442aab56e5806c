#include "model/collect/store/scrapes/reader.h"

namespace leaseline::prometheus {

namespace {

/// Far enough below the limit on a body for a process whose series have multiplied since its last scrape.
constexpr qint64 usualAnswerBytes = kube::limits::bodyBytes / 4;

kube::Failure twoClusters(const QString& one, const QString& other)
{
    return {kube::Fault::Malformed, "the store holds several clusters: " + one + " and " + other,
            "Choose one with --prometheus-selector."};
}

} // namespace

Reader::Reader(Store& store, const catalog::Component& component, std::vector<MetricRequest> requests,
               const Reader* first)
    : m_store(store)
    , m_first(first)
    , m_series(component)
    , m_requests(component.source, std::move(requests))
    , m_answerBytes(usualAnswerBytes)
{
}

void Reader::read(const Window& window, Done done)
{
    m_window = window;
    m_done = std::move(done);
    m_partial.clear();
    m_scrapes.dropBefore(window.after);
    // The last samples of a job that has stopped working must not hide one that still works.
    m_jobSearchFrom = m_scrapes.unscrapedSince().value_or(m_jobSearchFrom);
    window.knowsJobs && !m_jobs.names.isEmpty() ? askForScrapeTimes() : searchJobs(false);
}

Store::Answered Reader::thenCall(std::function<void(const Answer&)> goOn)
{
    return [this, goOn = std::move(goOn)](const Result<Answer, kube::Failure>& answer) {
        if (!answer) {
            fail(answer.error());
            return;
        }
        if (m_partial.isEmpty())
            m_partial = answer->partial;
        goOn(*answer);
    };
}

void Reader::fail(const kube::Failure& failure)
{
    std::exchange(m_done, {})(failure);
}

Duration Reader::jobSearchLength() const
{
    return m_window.until - std::max(m_window.after, m_jobSearchFrom);
}

void Reader::searchJobs(bool byName)
{
    const Duration length = jobSearchLength();
    m_store.query(byName ? m_search.deadJobsQuery(length) : m_search.liveJobsQuery(length), m_window.until,
                  thenCall([this, byName, length](const Answer& jobs) {
                      if (!m_search.needsHosts(jobs)) {
                          takeJobs(jobs, byName);
                          return;
                      }
                      m_store.query(m_search.hostsQuery(length), m_window.until,
                                    thenCall([this, jobs, byName](const Answer& hosts) {
                                        m_hosts.learn(hosts);
                                        takeJobs(jobs, byName);
                                    }));
                  }));
}

void Reader::takeJobs(const Answer& answer, bool byName)
{
    auto found = m_search.jobsIn(answer);
    // A cluster that begins where another ended must not continue its lines.
    if (found && !found->cluster.isEmpty() && !m_cluster.isEmpty() && found->cluster != m_cluster)
        found = twoClusters(m_cluster, found->cluster);
    if (!found) {
        m_jobs.names.clear();
        fail(found.error());
        return;
    }
    found->areDead = byName;
    if (m_search.replaces(*found, m_jobs))
        m_jobs = *found;
    if (!m_jobs.names.isEmpty() && m_cluster.isEmpty())
        m_cluster = m_jobs.cluster;

    // A store often has a job that can't work, since the component listens only on loopback. Where the run can do
    // without that component, such a job is as good as none.
    if (!m_jobs.names.isEmpty())
        askForScrapeTimes();
    else if (!byName && !m_series.component().mayBeHidden)
        searchJobs(true);
    else
        takeScrapeTimes({});
}

void Reader::askForScrapeTimes()
{
    const auto ofJobs = matcherOf("job", m_jobs.names).mid(1) + m_store.address().selector();
    m_requests.lookUp(m_store, ofJobs, m_window.after, m_window.until, [this] {
        m_store.select(m_search.scrapeTimesSelection(m_jobs, m_window.until - m_window.after), m_window.until,
                       thenCall([this](const Answer& answer) { takeScrapeTimes(answer); }));
    });
}

void Reader::takeScrapeTimes(Answer answer)
{
    std::erase_if(answer.series, [this](const TimeSeries& series) { return m_search.isLeftOut(series); });
    m_scrapes.takeScrapeTimes(answer, m_window.settled);
    askForSamples();
}

void Reader::askForSamples()
{
    if (m_first != nullptr && !m_jobs.names.isEmpty() && !m_first->m_jobs.names.isEmpty()
        && m_first->m_jobs.clusterLabel == m_jobs.clusterLabel && m_first->m_jobs.cluster != m_jobs.cluster) {
        m_jobs.names.clear();
        fail(twoClusters(m_first->m_jobs.cluster, m_jobs.cluster));
        return;
    }
    auto query = m_scrapes.nextQuery(m_window.until, m_answerBytes);
    // A probe has nothing to ask if each metric has had only one name.
    for (; query && query->selection.names.isEmpty(); query = m_scrapes.nextQuery(m_window.until, m_answerBytes))
        m_scrapes.takeSamples(*query, {});
    if (!query) {
        m_answerBytes = usualAnswerBytes;
        std::exchange(m_done, {})(Batch{m_scrapes.takeFacts(m_window.until, m_window.settled), m_partial});
        return;
    }
    query->selection.matchers += m_store.address().selector();
    query->selection.extraTime = std::chrono::seconds(query->bytes / kube::limits::mebibyte);
    const auto take = thenCall([this, asked = *query](const Answer& answer) {
        m_scrapes.takeSamples(asked, answer);
        askForSamples();
    });
    m_store.select(query->selection, query->time, [this, take, bytes = query->bytes](const auto& answer) {
        if (!answer && bytes > 0)
            m_answerBytes = bytes / 2;
        take(answer);
    });
}

SourceFailed Reader::noReplicas(Instant since) const
{
    const auto& component = m_series.component();
    const auto& address = m_store.address();
    const QString noun = component.noun;
    const auto article = QStringView(u"aeiou").contains(noun.front(), Qt::CaseInsensitive) ? "an " : "a ";
    SourceFailed failure{Target::whole(component.source),
                         component.mayBeHidden ? GapCause::NotExposed : GapCause::Empty,
                         address.shown() + " has no samples of " + article + noun,
                         address.selector().isEmpty()
                             ? QString("Check that the store scrapes %1, and the tenant.").arg(component.program)
                             : "Check --prometheus-selector.",
                         since};
    if (m_jobs.doubt) {
        failure.detail = m_jobs.doubt->detail;
        failure.nextStep = m_jobs.doubt->nextStep;
    }
    return failure;
}

SourceFailed partialResults(const QString& warning, Instant since)
{
    return {Target::only(Source::Prometheus), GapCause::Malformed, "partial results: " + warning,
            "Mend the part of the store that it names. Scrapes that came whole are used.", since};
}

} // namespace leaseline::prometheus
