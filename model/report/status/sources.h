#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::report {

/// How one target stands now.
struct SourceStatus {
    enum class State {
        Waiting,
        Ok,
        Failing,
        /// Not exposed by the cluster, or turned off by the user.
        Absent,
    };

    Target target;
    /// `port-forward`, `url`, `api-server`, `eks`, `prometheus`, `watch`, `get` or `none`.
    QString route;
    QString address;
    State state = State::Waiting;
    /// A word for the state: `ok`, `waiting`, `off`, or a gap's cause.
    QString stateName;
    /// What it gives, or why it gives nothing.
    QString detail;
    QString nextStep;
    /// For a target that works: when and how it last failed.
    QString lastError;
    /// Whether its route goes through the API server.
    bool needsApiServer = true;
    /// It is about a `--metric`, whose id is the target's name.
    bool isOfRequest = false;

    QString title() const;
    bool operator==(const SourceStatus&) const = default;
};

/// The API server comes first, since all else depends on it.
std::vector<SourceStatus> sourcesOf(const Timeline& timeline);

/// Why nothing useful can be had from the API server, if that is so.
std::optional<SourceStatus> whyUnusable(const Timeline& timeline);

} // namespace leaseline::report
