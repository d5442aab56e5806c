#pragma once

#include "model/collect/common/settings.h"
#include "model/kube/auth/credentials.h"
#include "model/kube/watch/watchgroup.h"
#include "model/observation/observation.h"

namespace leaseline::collect {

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
