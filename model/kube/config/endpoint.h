#pragma once

#include "model/kube/config/identity.h"
#include "model/kube/failure.h"

#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslError>

namespace leaseline::kube {

/// Which of the user's credentials a peer may see. Plain HTTP gets none, unless the endpoint `needsNoTls`.
enum class Disclosure { Nothing, Certificate, Everything };

/// A server, and how to connect to it. Requests, watches and tunnels all take their TLS, proxy and headers from here.
struct Endpoint {
    /// If it has a path, that is put before the path of every request.
    QUrl base;
    QNetworkProxy proxy{QNetworkProxy::NoProxy};
    /// When empty, the system's roots.
    QList<QSslCertificate> authorities;
    bool verify = true;
    QString serverName;
    Disclosure disclosure = Disclosure::Nothing;
    /// A 401 from the API server means that the credentials are stale. From anything else it does not.
    bool isApiServer = false;
    bool compress = true;
    QList<std::pair<QByteArray, QByteArray>> headers;
    /// Allows credentials over plain HTTP. It is only for a Prometheus on loopback that has credentials of its own,
    /// never for those of the cluster.
    bool needsNoTls = false;
    /// The HTTP proxy takes only CONNECT, so plain HTTP goes through a tunnel too.
    bool proxyNeedsConnect = false;

    bool usesTls() const { return base.scheme() == "https"; }
    bool takesCredentials() const { return (usesTls() || needsNoTls) && disclosure != Disclosure::Nothing; }

    /// `target` is an encoded path with its query, or empty for the base itself.
    QUrl urlOf(const QString& target) const;
    QList<std::pair<QByteArray, QByteArray>> headersFor(const Identity& identity) const;
    QSslConfiguration tlsFor(const Identity& identity) const;
    /// Whether kubectl would go on despite these errors: it trusts any certificate in the CA list, not only a root.
    bool tolerates(const QList<QSslError>& errors, const QSslCertificate& peer) const;

    Failure untrusted(const QList<QSslError>& errors) const;
};

} // namespace leaseline::kube
