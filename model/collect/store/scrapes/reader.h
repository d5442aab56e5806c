#pragma once

#include "model/collect/store/client/store.h"
#include "model/collect/store/scrapes/jobs.h"
#include "model/collect/store/scrapes/scrapes.h"

namespace leaseline::prometheus {

/// Reads one component's scrapes from a store, a window of time after another, for a live run and for an import.
class Reader {
public:
    struct Window {
        /// On the store's clock. Windows may overlap: no scrape is given twice.
        WallTime after;
        WallTime until;
        /// A scrape that was due before this, and is not there, was missed.
        WallTime settled;
        /// Skip the search for the component's jobs, if an earlier one has found some.
        bool knowsJobs = false;
    };
    struct Batch {
        TimedFacts facts;
        /// What the store says is missing, if anything.
        QString partial;
    };
    using Done = std::function<void(Result<Batch, kube::Failure>)>;

    /// No other reader may use the store, so that one component's queries never wait for another's. If `first` is
    /// given, it reads the run's first component, and a read fails if the two are found in different clusters.
    Reader(Store& store, const catalog::Component& component, std::vector<MetricRequest> requests, const Reader* first);
    Q_DISABLE_COPY_MOVE(Reader)
    ~Reader() = default;

    /// After a failure the same window can be read again, and is then asked for in smaller pieces.
    void read(const Window& window, Done done);
    const Jobs& jobs() const { return m_jobs; }
    Scrapes& scrapes() { return m_scrapes; }
    /// Says why there are no routes.
    SourceFailed noReplicas(Instant since) const;

private:
    /// Returns a handler that calls `goOn` with the answer, or ends the read if the query failed.
    Store::Answered thenCall(std::function<void(const Answer&)> goOn);
    Duration jobSearchLength() const;
    void searchJobs(bool byName);
    void takeJobs(const Answer& answer, bool byName);
    void askForScrapeTimes();
    void takeScrapeTimes(Answer answer);
    void askForSamples();
    void fail(const kube::Failure& failure);

    Store& m_store;
    const Reader* m_first;
    ComponentSeries m_series;
    Hosts m_hosts{m_series.component()};
    JobSearch m_search{m_series, m_hosts, m_store.address().selector()};
    Requests m_requests;
    Scrapes m_scrapes{m_series, m_hosts, m_requests, m_store.address().shown()};
    Jobs m_jobs;
    /// The first cluster in which the component was found.
    QString m_cluster;
    WallTime m_jobSearchFrom;
    /// About how large an answer with samples may be.
    qint64 m_answerBytes;
    Window m_window;
    QString m_partial;
    Done m_done;
};

/// For a batch with something missing.
SourceFailed partialResults(const QString& warning, Instant since);

} // namespace leaseline::prometheus
