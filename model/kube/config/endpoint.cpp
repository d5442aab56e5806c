#include "model/kube/config/endpoint.h"

#include "model/base/text.h"

#include <QSslConfiguration>
#include <QSslSocket>

namespace leaseline::kube {

QUrl Endpoint::urlOf(const QString& target) const
{
    return target.isEmpty() ? base : QUrl(base.toString(QUrl::StripTrailingSlash | QUrl::FullyEncoded) + target);
}

QList<std::pair<QByteArray, QByteArray>> Endpoint::headersFor(const Identity& identity) const
{
    auto all = headers;
    all.emplace_back("User-Agent", "leaseline/" LEASELINE_VERSION);
    if (takesCredentials() && disclosure == Disclosure::Everything && !identity.authorization.isEmpty())
        all.emplace_back("Authorization", identity.authorization);
    return all;
}

QSslConfiguration Endpoint::tlsFor(const Identity& identity) const
{
    auto tls = QSslConfiguration::defaultConfiguration();
    tls.setProtocol(QSsl::TlsV1_2OrLater);
    tls.setPeerVerifyMode(verify ? QSslSocket::VerifyPeer : QSslSocket::VerifyNone);
    if (!authorities.isEmpty())
        tls.setCaCertificates(authorities);
    if (disclosure != Disclosure::Nothing && !identity.chain.isEmpty()) {
        tls.setLocalCertificateChain(identity.chain);
        tls.setPrivateKey(identity.key);
    }
    return tls;
}

bool Endpoint::tolerates(const QList<QSslError>& errors, const QSslCertificate& peer) const
{
    return !authorities.isEmpty() && std::ranges::all_of(errors, [&](const QSslError& error) {
        switch (error.error()) {
        // OpenSSL reports this one only for a chain that did reach the CA list, at a certificate that is no root.
        // Schannel reports it for any chain that is cut short.
        case QSslError::UnableToGetIssuerCertificate:
            return QSslSocket::activeBackend() == u"openssl" || authorities.contains(error.certificate());
        case QSslError::UnableToGetLocalIssuerCertificate:
        case QSslError::UnableToVerifyFirstCertificate:
        case QSslError::SelfSignedCertificateInChain: return authorities.contains(peer);
        default: return false;
        }
    });
}

Failure Endpoint::untrusted(const QList<QSslError>& errors) const
{
    const auto first = errors.value(0);
    const QString detail = "TLS failed: " + plainLine(first.errorString()).toLower();
    const QString nextStep = first.error() == QSslError::HostNameMismatch
                                 ? QString("The certificate is not for %1. Check server and tls-server-name in the "
                                           "kubeconfig.")
                                       .arg(serverName.isEmpty() ? base.host() : plainLine(serverName))
                                 : "Check certificate-authority in the kubeconfig, and this computer's date.";
    return {.detail = detail, .nextStep = nextStep, .untrusted = true};
}

} // namespace leaseline::kube
