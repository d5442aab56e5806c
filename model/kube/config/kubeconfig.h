#pragma once

#include "model/kube/config/endpoint.h"
#include "model/kube/config/execplugin.h"

#include <QProcessEnvironment>

namespace leaseline::kube {

/// All that one context says about reaching its cluster.
struct ClusterAccess {
    QString context;
    Endpoint api;
    QString clusterName;
    ConfigEntry cluster;
    QString userName;
    ConfigEntry user;
    std::optional<ExecPlugin> exec;
};

/// The user's kubeconfig, found and merged as kubectl does it. It is only ever read.
class Kubeconfig {
public:
    /// An explicit path is used alone. Otherwise the files in KUBECONFIG, or else the one in the home folder.
    static Result<Kubeconfig> load(const QString& explicitPath,
                                   const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
    /// Whether there is a file in any of the places where `load` looks by itself.
    static bool exists();

    QStringList contexts() const { return m_config.contexts.keys(); }
    QString currentContext() const { return m_config.currentContext; }

    /// Checks only what the context uses. An empty name means the current context.
    Result<ClusterAccess> access(const QString& context = {}) const;

private:
    Result<ConfigEntry> findContext(const QString& name) const;

    ConfigFile m_config;
    QStringList m_files;
    QProcessEnvironment m_environment;
};

/// `load`, then `access`.
Result<ClusterAccess> loadAccess(const QString& explicitPath, const QString& context = {});

} // namespace leaseline::kube
