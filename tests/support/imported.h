#pragma once

#include "model/analysis/fold/analyzer.h"
#include "model/collect/store/client/address.h"
#include "tests/support/fakes/fakestore.h"

#include <set>

namespace leaseline::test {

/// 2024-01-01T00:00:00Z, and so many seconds.
WallTime past(double seconds);

/// Ten minutes at 10 attempts a second, scraped every 30 s. cp-1 dies at 200 s, and cp-2 leads from 217 s.
void tellCoarseFailover(FakeStore& store, const FakeStore::Labels& labels = {}, double phase = 0);
/// cp-1 from 0 s to its last scrape at 180 s, and cp-2 from 217 s to its last at 580 s.
inline constexpr int coarseAttempts = 1800 + 3630;

/// An import from `past(0)` on, in this process and without a file.
struct Imported {
    explicit Imported(const prometheus::Options& options, double length = 600, const std::set<Source>& leftOut = {});

    /// `cp-1 unreachable 03:30-open`.
    QStringList gaps(const char* source) const;
    int attempts() const { return summary["scheduling"]["attemptLatency"]["count"].toInt(); }
    /// The names of the component's routes at the end, with spaces between them.
    QString replicas(Source source) const;
    /// The requests to create a pod, over all API servers.
    QJsonObject podCreations() const;

    analysis::Analyzer analyzer;
    QStringList notes;
    QString error;
    QJsonValue summary;
};

inline constexpr auto classicAttemptSeconds = "scheduler_scheduling_attempt_duration_seconds_bucket";

/// All that must not depend on how a store is set up.
QString answersOf(const Imported& run);

/// cp-1 leads, and makes 10 attempts a second.
void tellSteadyLeader(FakeStore& store, int from, int to, int interval, const FakeStore::Labels& labels = {});
void verifySteadyLeader(const Imported& run, int attempts = 6000);

} // namespace leaseline::test
