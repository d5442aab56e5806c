#pragma once

#include "model/collect/store/client/store.h"
#include "model/collect/store/scrapes/scrapes.h"
#include "model/collect/store/scrapes/survey.h"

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
        /// The last survey will do.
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
    const Survey& survey() const { return m_survey; }
    Scrapes& scrapes() { return m_scrapes; }

private:
    /// Gives a handler that goes on after an answer, and ends the read after a failure.
    Store::Answered thenCall(void (Reader::*goOn)(const Answer&));
    Duration surveyLength() const;
    void takeSurvey(const Answer& answer);
    void takeDeadJobs(const Answer& answer);
    /// If not, the read has ended with the reason.
    bool acceptSurvey(const Answer& answer);
    void askForScrapeTimes();
    void takeScrapeTimes(const Answer& answer);
    void takeSamples(const Answer& answer);

    Store& m_store;
    Scrapes m_scrapes;
    Survey m_survey;
    WallTime m_surveysFrom;
    Window m_window;
    QString m_partial;
    Done m_done;
};

/// For a store that has no scheduler at all.
SourceFailed noSchedulersIn(const Address& address, Instant since);
/// For a batch with something missing.
SourceFailed partialResults(const QString& warning, Instant since);

} // namespace leaseline::prometheus
