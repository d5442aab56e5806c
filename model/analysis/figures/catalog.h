#pragma once

#include "model/analysis/figures/failover.h"

namespace leaseline::analysis {

// The catalogue of figures. A row is all that a figure needs to be in each form of the summary, in `--require` and in
// `compare`.

enum class FigureUnit { Count, Seconds, PodsASecond, Bytes, Share, Cores };

/// A number that describes a range.
struct Figure {
    /// Its keys in `summary --json`, which `--require` uses too. Scripts rely on them.
    QString path;
    const char* title = "";
    FigureUnit unit = FigureUnit::Count;
    /// The source that it rests on. None for the pod watch or the leader, whichever `podSourceOf` gives.
    std::optional<Source> source;
    /// One of these two. A function that computes several figures at once is called only once for a summary.
    Measure (*compute)(const Timeline&, Span) = nullptr;
    Measures (*computeGroup)(const Timeline&, Span) = nullptr;
    /// Its key in `compare --json`. Without one, it is not compared.
    const char* comparedAs = nullptr;
    /// It is read from a histogram's buckets, and so may lie above the top one.
    bool isFromBuckets = false;
    /// It rests on the API server where etcd is hidden.
    bool hasStandIn = false;
    /// It says how much load there was, so that neither more nor less is better. Of all others, rates and shares are
    /// better if higher, and the rest if lower.
    bool isOfLoad = false;

    /// The path without its last key, and that key.
    QString group() const { return path.section('.', 0, -2); }
    QString key() const { return path.section('.', -1); }
};

/// In the order in which people read them.
std::span<const Figure> allFigures();
/// Null if there is none.
const Figure* findFigure(const QString& path);

/// A number that describes one change of leader.
struct FailoverFigure {
    /// In each item of `leadershipChanges`.
    const char* key = "";
    FigureUnit unit = FigureUnit::Seconds;
    /// Whether it rests on the pod watch as well as on the Leases.
    bool needsPodWatch = false;
    Measure (*compute)(const Failover&) = nullptr;
    /// `compare` gives the highest of a run under this title. Without one, it is not compared.
    const char* titleOfHighest = nullptr;
    /// In a run without a failover its highest is 0. Otherwise it has none.
    bool isZeroWithoutFailover = false;
};

std::span<const FailoverFigure> allFailoverFigures();

} // namespace leaseline::analysis
