#pragma once

#include "model/kube/config/identity.h"
#include "model/kube/limits.h"

#include <QProcessEnvironment>

#include <functional>

namespace leaseline::kube {

/// An identity from a plugin or from files, and when to ask for it again.
struct IssuedIdentity {
    Identity identity;
    std::optional<WallTime> expiry;
};

/// A credential plugin, as a user's `exec` describes it.
struct ExecPlugin {
    QString program;
    QStringList arguments;
    QProcessEnvironment environment;
    QString apiVersion;
    QString installHint;
    bool interactive = false;
    Duration timeLimit = limits::execPluginTime;

    static Result<ExecPlugin> describe(const ConfigEntry& user, const ConfigEntry& cluster,
                                       const QProcessEnvironment& environment);

    /// Returns at once, and calls `done` later unless `owner` is gone. The plugin's standard error goes to ours
    /// and into no message, since it may hold secrets.
    void run(QObject* owner, const std::function<void(const Result<IssuedIdentity>&)>& done) const;

    Result<IssuedIdentity> readOutput(const QByteArray& output) const;
};

} // namespace leaseline::kube
