#pragma once

#include "model/kube/config/identity.h"
#include "model/kube/limits.h"

#include <QProcessEnvironment>

#include <functional>

namespace leaseline::kube {

/// What a plugin handed over.
struct Grant {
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
    void run(QObject* owner, const std::function<void(const Result<Grant>&)>& done) const;

    Result<Grant> readOutput(const QByteArray& output) const;
};

} // namespace leaseline::kube
