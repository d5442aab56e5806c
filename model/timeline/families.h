#pragma once

#include "model/catalog/metrics.h"
#include "model/timeline/storage/copyonwrite.h"
#include "model/timeline/storage/history.h"
#include "model/timeline/storage/series.h"

#include <array>
#include <map>

namespace leaseline {

inline constexpr std::array<std::pair<const char*, double>, 3> quantiles{{{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}}};

/// A stretch in which the source answered and there was nothing to draw. Unlike in a gap, no data is missing.
struct Lull {
    enum class Reason {
        Idle,
        /// The leader's scrapes lack the metric.
        NotReported,
        /// The component runs in one process with others, so the process's figures are not its own.
        SharedProcess,
        /// Pods waited, and none was bound.
        NoBinds,
        /// The pods that were bound had been waiting before we saw them.
        WaitBeganUnseen,
        /// The watch replayed events that it had missed.
        CatchingUp,
        NoControlPlaneNode,
        /// metrics-server leaves out the `nodes`.
        NodesWithoutData,
    };

    Span span;
    Reason reason = Reason::Idle;
    QStringList nodes;
};

/// The series that one row of the catalogue of metrics gives, by the names of their lines.
struct Family {
    /// Whose line a series is.
    struct Origin {
        /// Its name in `ComponentState::processes`.
        QString replica;
        /// Numbers the component's replicas from 0, as they first answered.
        int number = 0;
        /// The line's name without the replica's.
        QString line;
    };

    /// That of its row.
    Source source = Source::Scheduler;
    std::map<QString, Series> series;
    /// For a row that has lines for each replica, by the names of its series.
    SharedMap<QString, Origin> origins;
    History<Lull> lulls;

    void interrupt();
    void cutAfter(Instant time);
    /// Extends the last lull if this one continues it.
    void addLull(const Lull& lull);
};

using Families = std::map<MetricId, Family>;

/// The name of a line of one of several processes at a front door. They are numbered from 0, and the second one's
/// lines end in ` #2`.
QString lineOfProcess(const QString& line, int process);

/// Writes the families of one source, and no others.
class FamilyWriter {
public:
    FamilyWriter(Families& families, Source source)
        : m_families(families)
        , m_source(source)
    {
    }

    Family& operator[](MetricId id);
    /// Also for a row that the catalogue does not have.
    Family& operator[](const catalog::Metric& row);
    /// Ends the lines that are not scraped, because their source has failed. For a watch, that takes back what it
    /// seemed to show since then.
    void breakWatchedLines(Instant since);
    /// Ends every line.
    void interruptAll();

private:
    Families& m_families;
    Source m_source;
};

} // namespace leaseline
