#pragma once

#include "model/collect/common/settings.h"
#include "model/kube/auth/credentials.h"
#include "model/kube/watch/watchgroup.h"
#include "model/observation/observation.h"

namespace leaseline::collect {

/// How long to leave alone what we may not ask and can do without. Each refusal is a line in the cluster's audit log.
inline constexpr Duration restAfterRefusal = 1min;

/// What all collectors of a run share.
struct Context {
    Settings settings;
    RunClock& clock;
    kube::Credentials& credentials;
    kube::WatchGroup& watches;
    /// Passes on a fact, with the present time.
    std::function<void(Fact)> observe;
    /// Passes on a fact with an earlier time, which should be at most `Settings::lateness` ago.
    std::function<void(Instant, Fact)> observeAt;

    void fail(const Target& target, const kube::Failure& failure, Instant since) const;
};

SourceFailed failureOf(const Target& target, const kube::Failure& failure, Instant since);

} // namespace leaseline::collect
