#pragma once

#include "model/base/times.h"
#include "model/catalog/components.h"

#include <array>

namespace leaseline {

/// Recordings store it by number, so new values go at the end.
enum class GapCause {
    Unreachable,
    Timeout,
    Denied,
    HttpError,
    Empty,
    Malformed,
    Standby,
    NotExposed,
    NotRecording,
    Lagging
};
inline constexpr auto lastGapCause = GapCause::Lagging;

/// A watch that is further behind the cluster than this has a `lagging` gap.
inline constexpr Duration longestLagAllowed = 2s;

/// The name that the JSON output uses.
QString nameOf(GapCause cause);

/// One thing that is asked: a replica of a component, a watch, or an API.
struct Target {
    Source source = Source::Recorder;
    QString name;

    /// For a source that has a single target, which bears the source's name.
    static Target only(Source source) { return {source, nameOf(source)}; }
    /// Stands for all replicas of a component: while none is known, and at a front door.
    static Target whole(Source source) { return {source, catalog::component(source).wholeName}; }
    static Target anyScheduler() { return whole(Source::Scheduler); }
    /// The API server's own metrics, apart from its readiness.
    static Target apiMetrics() { return whole(Source::ApiServer); }

    /// The component whose metrics this target gives. Null for a watch or a probe.
    const catalog::Component* scrapedComponent() const;

    bool operator==(const Target&) const = default;
    bool operator<(const Target& other) const { return std::tie(source, name) < std::tie(other.source, other.name); }
};

/// An attempt that gave no data.
struct SourceFailed {
    Target target;
    GapCause cause = GapCause::Unreachable;
    QString detail;
    QString nextStep;
    /// When the attempt began or, for a watch that went silent, its last sign of life.
    Instant since;
    /// The HTTP status, or 0.
    int status = 0;
    /// The fault lies with the API server or our credentials, and says nothing about the target.
    bool upstream = false;
    /// The cluster's own names for what is wrong: the checks that `/readyz` fails, or why an APIService is unavailable.
    QStringList reasons;
};

/// A watch works, though it may have nothing to tell.
struct SourceAlive {
    Target target;
    /// How much later than it was due the proof came. Unknown for a proof that is due at no set time.
    std::optional<Duration> lateness;
};

} // namespace leaseline
