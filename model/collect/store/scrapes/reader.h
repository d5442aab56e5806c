#pragma once

#include "model/collect/store/client/store.h"
#include "model/collect/store/scrapes/schedulerjobs.h"
#include "model/collect/store/scrapes/scrapes.h"

namespace leaseline::prometheus {

/// Reads the schedulers' scrapes from a store, a window of time after another, for a live run and for an import.
class Reader {
public:
    struct Window {
        /// On the store's clock. Windows may overlap: no scrape is given twice.
        WallTime after;
        WallTime until;
        /// A scrape that was due before this, and is not there, was missed.
        WallTime settled;
        /// Skip the search for the schedulers' jobs, if an earlier one has found some.
        bool knowsJobs = false;
    };
    struct Batch {
        TimedFacts facts;
        /// What the store says is missing, if anything.
        QString partial;
    };
    using Done = std::function<void(Result<Batch, kube::Failure>)>;

    explicit Reader(Store& store)
        : m_store(store)
        , m_scrapes(store.address().shown())
    {
    }

    /// After a failure the same window can be read again.
    void read(const Window& window, Done done);
    const SchedulerJobs& jobs() const { return m_jobs; }
    Scrapes& scrapes() { return m_scrapes; }

private:
    /// Returns a handler that calls `goOn` with the answer, or ends the read if the query failed.
    Store::Answered thenCall(void (Reader::*goOn)(const Answer&));
    Duration jobSearchLength() const;
    void takeLiveJobs(const Answer& answer);
    void takeDeadJobs(const Answer& answer);
    /// If it returns false, it has ended the read with a failure.
    bool acceptJobs(const Answer& answer);
    void askForScrapeTimes();
    void takeScrapeTimes(const Answer& answer);
    void takeSamples(const Answer& answer);

    Store& m_store;
    Scrapes m_scrapes;
    SchedulerJobs m_jobs;
    WallTime m_jobSearchFrom;
    Window m_window;
    QString m_partial;
    Done m_done;
};

/// For a store that has no scheduler at all.
SourceFailed noSchedulersIn(const Address& address, Instant since);
/// For a batch with something missing.
SourceFailed partialResults(const QString& warning, Instant since);

} // namespace leaseline::prometheus
