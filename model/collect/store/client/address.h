#pragma once

#include "model/kube/config/kubeconfig.h"

namespace leaseline::prometheus {

/// The `--prometheus` options. Here and in the manual, a "store" is Prometheus or anything else that has its HTTP API,
/// such as Thanos, Mimir or VictoriaMetrics.
struct Options {
    /// A URL, or `NAMESPACE/SERVICE:PORT`. Either may end in a path prefix.
    QString location;
    QString caFile;
    QString tokenFile;
    QString user;
    QString passwordFile;
    /// Each `Name: value`.
    QStringList headers;
    /// Label matchers, such as `cluster="perf"`.
    QString selector;
};

/// Where a store is, and how to authenticate to it.
class Address {
public:
    /// Reads the files that are named. An error never quotes a secret.
    static Result<Address> from(const Options& options);

    /// Whether it is reached through the API server's service proxy, and so with the cluster's credentials.
    bool isService() const { return !m_servicePath.isEmpty(); }
    /// The credentials for a store that is given by URL. They are never the cluster's.
    const kube::ClusterAccess& access() const { return m_access; }
    /// `api` is the API server, which only a service needs.
    kube::Endpoint endpoint(const kube::Endpoint& api) const;
    /// The address as it may be shown and recorded, without any secret.
    const QString& shown() const { return m_shown; }
    /// Matchers, each with a comma before it. May be empty.
    const QString& selector() const { return m_selector; }

private:
    std::optional<Error> takeUrl(const Options& options);
    std::optional<Error> takeCredentials(const Options& options, const QUrl& url);
    std::optional<Error> takeHeaders(const QStringList& headers);

    kube::ClusterAccess m_access;
    QString m_servicePath;
    QString m_shown;
    QString m_selector;
};

/// The text as a PromQL string literal.
QString quoted(QString text);

} // namespace leaseline::prometheus
