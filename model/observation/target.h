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

/// One thing that we collect from: a replica of a component, a watch, or an API.
struct Target {
    Source source = Source::Recorder;
    QString name;

    /// For a source that has a single target, which bears the source's name.
    static Target only(Source source) { return {source, nameOf(source)}; }
    /// Stands for a component as a whole. It is used while no replica is known, and for an address that any replica may
    /// answer at, such as the API server's in the kubeconfig.
    static Target whole(Source source) { return {source, catalog::component(source).wholeName}; }
    static Target anyScheduler() { return whole(Source::Scheduler); }
    /// The API server's `/metrics`, which is a different target from its `/readyz`.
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

/// Shows that a watch still works, even if it has had no events.
struct SourceAlive {
    Target target;
    /// How late this sign of life came, if it was due at a set time, as the end of a watch with a timeout is.
    std::optional<Duration> lateness;
};

} // namespace leaseline
