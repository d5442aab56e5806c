#pragma once

#include "model/catalog/labelbudget.h"
#include "model/catalog/metricids.h"
#include "model/catalog/sources.h"
#include "model/metrics/seriesindex.h"

/// The catalogue of metrics: what is kept of each scrape, and which series it gives.
namespace leaseline::catalog {

class ScrapeIndex;

/// As in the metric's `# TYPE` line. A name proves nothing: etcd has gauges that end in `_total`.
enum class MetricType { Gauge, Counter, Histogram };

/// How scrapes become series.
enum class Derivation {
    /// They don't. The metric is recorded for code that reads it, now or in a later release.
    None,
    /// A gauge's value.
    Level,
    /// A counter's increase in a second.
    Rate,
    /// A histogram's sum over its count, between two scrapes.
    Mean,
    /// A histogram's p50, p90 and p99 between two scrapes.
    Quantiles,
    /// Only its p99, so that there is room for a line for each value of a label.
    P99,
    /// The source is not scraped, and its own analysis adds the points.
    Watched,
};

enum class Scope {
    /// One set of lines, which follows whichever replica leads.
    Leader,
    /// A set of lines for each replica.
    EachReplica,
};

struct Metric {
    struct Line {
        /// Of the label `splitBy`.
        const char* labelValue = "";
        const char* name = "";
    };

    /// It also starts the names of the CSV columns, so scripts rely on it.
    MetricId id;
    /// None for a metric that every component has.
    std::optional<Source> source;

    /// Its names in different releases, newest first, without a histogram's suffixes. The first that a scrape has is
    /// used, because what a process serves says more than its version.
    std::vector<std::string_view> names;
    MetricType type = MetricType::Gauge;
    /// The labels to keep, beside a histogram's `le`. Series that differ only in other labels are added up.
    std::vector<std::string_view> labels;
    /// Works out kept labels from others, before those are dropped. Returns false to drop the series.
    bool (*relabel)(metrics::SeriesKey&) = nullptr;
    /// Needed if a kept label has a value for each thing that users can add to a cluster.
    const LabelBudget* budget = nullptr;

    Derivation derivation = Derivation::None;
    Scope scope = Scope::Leader;
    /// As the CSV's header gives it.
    const char* unit = "";
    /// Each value of this label gets a line. Without one, all series are added up.
    const char* splitBy = "";
    /// If given, only these lines are drawn, under these names.
    std::vector<Line> lines;
    /// If given, a histogram's series count only if they pass this.
    bool (*counts)(const metrics::SeriesKey&) = nullptr;
    /// For a level or a rate that is made of other rows: gives its lines from a scrape's values or increases.
    metrics::NamedValues (*compute)(const ScrapeIndex&, metrics::Values) = nullptr;

    /// Starts the names of the CSV columns where the id does not.
    const char* column = nullptr;
    /// What a lane says while the leader's scrapes lack this metric.
    const char* whenAbsent = "not in the leader's metrics";
    /// A leader that has worked must have it. If it doesn't, that is a finding.
    bool isEssential = false;
    /// It measures the process, and so says nothing of a component that shares its process with others.
    bool isOfProcess = false;
    /// It is not scraped, and yet its lines go on through a gap of its source, since they come from each replica.
    bool hasOwnGaps = false;
    /// Without its buckets, a histogram gives only a mean, and takes far less room.
    bool keepsBuckets = true;
    /// The CSV also has each replica's lines without its host: the first's under the line's own name, and the second's
    /// with ` #2`. Scripts that were written for the front door rely on those.
    bool hasNumberedColumns = false;
    /// It was made for a `--metric`, and its `splitBy` holds a whole label set, which may be empty.
    bool isRequested = false;

    bool isScraped() const { return derivation != Derivation::Watched; }
    /// The names of the series that carry it: for a histogram, with each suffix.
    std::vector<QByteArray> seriesNames() const;
};

/// Whether a series of the API server's is about calls on a resource that end when their work is done. A watch, a log
/// or a port-forward lasts as long as its client likes.
bool isTimedCall(const metrics::SeriesKey& key);

/// Whether the scheduler runs that extension point for one pod at a time. The later ones run beside the loop.
bool isInSchedulingLoop(const QString& extensionPoint);

/// In the order of the CSV's columns.
std::span<const Metric> allMetrics();
/// The id must have a row.
const Metric& metricOf(MetricId id);
/// The rows that a scrape of that component feeds.
std::vector<const Metric*> scrapedMetricsOf(Source source);

} // namespace leaseline::catalog
