#pragma once

#include <QString>

#include <span>

namespace leaseline {

/// Where data comes from. Each has a row in sources.cpp or, if it is scraped, in components.cpp.
/// Recordings store it by number, so new values go at the end.
enum class Source {
    Scheduler,
    Leases,
    Pods,
    Nodes,
    MetricsServer,
    ApiServer,
    Recorder,
    Autoscalers,
    Prometheus,
    Etcd,
    ControllerManager
};

/// The id that the JSON output uses.
QString nameOf(Source source);

} // namespace leaseline

namespace leaseline::catalog {

/// A source that is not scraped.
struct SourceInfo {
    enum class Kind {
        /// A silent watch looks like a quiet cluster. When it turns out to have failed, its lines are taken back to
        /// its last sign of life.
        Watch,
        /// Each answer stands by itself, so a failure only ends the lines.
        Poll,
    };

    Source source = Source::Recorder;
    /// Scripts rely on these.
    const char* id = "";
    const char* title = "";
    Kind kind = Kind::Poll;
    /// Whether a summary says how much of its range this source covers.
    bool hasCoverage = true;
    /// If not, its state shows only among the sources, and in no list of gaps.
    bool reportsGaps = true;
    /// What happens before its first list is lost, so a first list that is slow leaves a gap.
    bool countsEvents = false;
};

/// Null for a source that is only scraped. The API server is both probed and scraped.
const SourceInfo* infoOf(Source source);

/// Those of both tables, in the order of their numbers.
std::span<const Source> allSources();
/// Those whose coverage a summary gives.
std::span<const Source> coveredSources();
bool reportsGaps(Source source);

} // namespace leaseline::catalog
