#pragma once

#include "model/analysis/fold/analyzer.h"

#include <QJsonObject>

namespace leaseline::test {

/// A scheduler process as a test imagines it.
struct Scheduler {
    QString host;
    /// In seconds of the run; negative if before it.
    double startedAt = -1000;
    std::optional<bool> leads = false;
    /// Successful attempts so far that took up to 10 ms, up to 20 ms, and longer. No series until the first.
    std::array<int, 3> attempts{};
    int active = 0;
    int unschedulable = 0;
    std::optional<double> cpuSeconds;
    /// How far its node's clock is ahead of ours.
    double clockAhead = 0;
    std::optional<int> cacheNodes;
    int cachePods = 0;
    double mebibytes = 128;
    /// The algorithm and Bind take a tenth of an attempt's time, and a pod ten times that.
    bool timesPhases = true;
    bool timesAttempts = true;
    /// In a queue of this name.
    int held = 0;
    QString heldIn = "gated";
    /// Beside `cachePods`.
    int assumed = 0;
    int refusals = 0;
    int errors = 0;
    QString profile;
    /// How long ago the scrape was asked for.
    double answersAfter = 0;
};

/// What a recording keeps of a body of that component.
metrics::Scrape parseScrape(const QByteArray& body, Source source = Source::Scheduler);

/// Tells a run to an Analyzer, with the ticks that a real run has. Times are seconds since its start.
class Story {
public:
    static constexpr qint64 epoch = 1'893'492'000; // 2030-01-01T10:00:00Z

    explicit Story(bool podWatch = true);
    explicit Story(const RunStarted& run);

    /// Time passes, with Leaseline awake.
    Story& at(double seconds);
    /// Time passes without ticks.
    Story& sleepUntil(double seconds);
    Story& stepClock(double seconds);

    Story& add(Fact fact);
    Story& mark(double seconds, const QString& text, std::optional<Instant> phaseEnd = {});
    Story& alive(Source source);
    Story& fail(const Target& target, GapCause cause, std::optional<double> since = {});

    /// The Lease as this host writes it now. A digit after a slash tells two processes of a host apart.
    LeaseRecord leaseOf(const QString& host, double writersClockAhead = 0);
    Story& listLease(const LeaseRecord& record);
    Story& lease(const QString& host, double writersClockAhead = 0);
    Story& replayLease(const LeaseRecord& record);

    Story& routes(const QStringList& hosts, bool named = true);
    Story& scrape(const Scheduler& scheduler, const QString& route = {});
    /// One interval of the pod watch that ends now, with binds spread over its last `binding` seconds.
    Story& pods(int bound, Backlog backlog = {}, double length = 1, double binding = 1);

    double now() const { return toSeconds(m_time.time_since_epoch()); }
    static Instant instant(double seconds) { return Instant(fromSeconds(seconds)); }
    static WallTime wall(double seconds) { return WallTime(std::chrono::seconds(epoch) + fromSeconds(seconds)); }

    const Timeline& timeline() const { return m_analyzer.timeline(); }
    const Observations& observations() const { return m_observations; }
    /// What `summary --json` would print.
    QJsonObject summary(std::optional<Span> range = {}) const;
    /// `scheduler cp-1 unreachable 10-30`, with `open` for a missing end.
    QStringList gaps() const;
    /// `lease-at-risk kube-system/kube-scheduler 2-9`.
    QStringList findings() const;
    void writeTo(const QString& path) const;

private:
    analysis::Analyzer m_analyzer;
    Observations m_observations;
    Instant m_time;
    double m_clockStep = 0;
    int m_pending = 0;
    QString m_holder;
    WallTime m_acquired;
    qint64 m_transitions = -1;
};

/// Two minutes with three schedulers under load, a killed leader at 40 s, a takeover at 57 s, and metrics-server
/// down from 15 s to 30 s.
void tellFailover(Story& story);

} // namespace leaseline::test
