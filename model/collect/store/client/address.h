#pragma once

#include "model/kube/config/kubeconfig.h"

namespace leaseline::prometheus {

/// A store as the user names it.
struct Options {
    /// A URL, or `NAMESPACE/SERVICE:PORT`. Either may end in a path prefix.
    QString place;
    QString caFile;
    QString tokenFile;
    QString user;
    QString passwordFile;
    /// Each `Name: value`.
    QStringList headers;
    /// Label matchers, such as `cluster="perf"`.
    QString selector;
};

/// A store with Prometheus's HTTP API, and the way to it.
class Address {
public:
    /// Reads the files that are named. An error never quotes a secret.
    static Result<Address> from(const Options& options);

    /// Behind the API server's service proxy, and so reached with the cluster's credentials.
    bool isService() const { return !m_servicePath.isEmpty(); }
    /// For a URL: its own credentials, and never the cluster's.
    const kube::ClusterAccess& access() const { return m_access; }
    /// `api` is the API server, which only a service needs.
    kube::Endpoint endpoint(const kube::Endpoint& api) const;
    /// Holds no secret.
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

/// As a string in PromQL.
QString quoted(QString text);

} // namespace leaseline::prometheus
