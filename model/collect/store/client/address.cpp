#include "model/collect/store/client/address.h"

#include "model/base/secrets.h"
#include "model/base/text.h"
#include "model/kube/config/identity.h"
#include "model/kube/config/pem.h"
#include "model/kube/config/proxy.h"
#include "model/kube/limits.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace leaseline::prometheus {

namespace {

/// The error does not quote the path, because people sometimes pass the secret itself in its place.
Result<QByteArray> readOption(const QString& option, const QString& path)
{
    const auto content = kube::readBounded(path, kube::limits::credentialBytes);
    if (content && !content->trimmed().isEmpty())
        return content->trimmed();
    return Error{QString("Can't read the file of --prometheus-%1: %2. Check its path.")
                     .arg(option, content ? "it is empty" : content.error().message)};
}

Result<QString> matchersOf(QString text)
{
    static const QRegularExpression matcher(
        R"(\G\s*([A-Za-z_]\w*)\s*(=~|!~|!=|=)\s*("(?:[^"\\]|\\.)*"|'[^'\\]*'|[^\s,"'{}]+)\s*(?:,|$))");
    text = text.trimmed();
    if (text.startsWith('{') && text.endsWith('}'))
        text = text.mid(1, text.size() - 2).trimmed();
    QString matchers;
    qsizetype consumed = 0;
    for (const auto& match : matcher.globalMatch(text)) {
        // The user's shell may have removed the quotes around the value.
        const auto value = match.captured(3);
        matchers += ',' + match.captured(1) + match.captured(2)
                    + (value.front() == '"' || value.front() == '\'' ? value : quoted(value));
        consumed = match.capturedEnd();
    }
    if (consumed != text.size())
        return Error{"--prometheus-selector must be label matchers with commas between, such as 'cluster=\"perf\"'."};
    return matchers;
}

} // namespace

Result<Address> Address::from(const Options& options)
{
    static const QRegularExpression service(
        R"(^([a-z0-9][a-z0-9-]*)/((?:https?:)?[a-z0-9][a-z0-9-]*:[a-z0-9-]+)((?:/[\w~-][\w.~-]*)*)/?\z)");
    Address address;
    if (const auto parts = service.match(options.location); parts.hasMatch()) {
        if (!(options.caFile + options.tokenFile + options.user + options.passwordFile).isEmpty())
            return Error{"The API server's service proxy passes on no credentials, and checks no CA. Leave those "
                         "options out, or give --prometheus a URL."};
        address.m_servicePath = QString("/api/v1/namespaces/%1/services/%2/proxy%3")
                                    .arg(parts.captured(1), parts.captured(2), parts.captured(3));
        address.m_shown = options.location;
    } else if (const auto error = address.takeUrl(options)) {
        return *error;
    }
    if (const auto error = address.takeHeaders(options.headers))
        return *error;
    const auto matchers = matchersOf(options.selector);
    if (!matchers)
        return matchers.error();
    address.m_selector = *matchers;
    return address;
}

kube::Endpoint Address::endpoint(const kube::Endpoint& api) const
{
    if (!isService())
        return m_access.api;
    auto proxied = api;
    proxied.base.setPath(api.base.adjusted(QUrl::StripTrailingSlash).path() + m_servicePath);
    proxied.headers += m_access.api.headers;
    // A 401 may be the store's own, and then new credentials for the cluster are of no use.
    proxied.isApiServer = false;
    return proxied;
}

std::optional<Error> Address::takeUrl(const Options& options)
{
    const QUrl url(options.location, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https") || url.hasQuery()
        || url.hasFragment())
        return Error{
            "--prometheus must be a URL without a query, such as http://localhost:9090, or NAMESPACE/SERVICE:PORT."};
    auto& api = m_access.api;
    api.base = url.adjusted(QUrl::RemoveUserInfo | QUrl::StripTrailingSlash);
    m_shown = api.base.toString();
    const auto proxy = kube::proxyFromEnvironment(api.base, QProcessEnvironment::systemEnvironment());
    if (!proxy)
        return proxy.error();
    api.proxy = *proxy;

    if (!options.caFile.isEmpty()) {
        const auto pem = readOption("ca", options.caFile);
        const auto authorities = pem ? kube::readCertificates(*pem) : pem.error();
        if (!authorities)
            return pem ? Error{"The file of --prometheus-ca " + authorities.error().message} : pem.error();
        api.authorities = *authorities;
    }
    return takeCredentials(options, url);
}

std::optional<Error> Address::takeCredentials(const Options& options, const QUrl& url)
{
    auto& api = m_access.api;
    auto& user = m_access.user;
    user = {.file = "the options", .title = "Prometheus"};
    const auto name = options.user.isEmpty() ? url.userName() : options.user;
    if (name.isEmpty() && !options.passwordFile.isEmpty())
        return Error{"--prometheus-password-file needs --prometheus-user."};
    if (name.isEmpty() && options.tokenFile.isEmpty())
        return std::nullopt;
    if (!name.isEmpty() && !options.tokenFile.isEmpty())
        return Error{"Prometheus takes a token or a user, not both. Keep one."};
    if (!api.usesTls() && !kube::isLoopback(url))
        return Error{"Credentials don't cross a network in plain HTTP. Give --prometheus an https:// URL, or forward "
                     "its port to this computer."};

    const bool isToken = name.isEmpty();
    const auto secret = isToken                          ? readOption("token-file", options.tokenFile)
                        : options.passwordFile.isEmpty() ? url.password().toUtf8()
                                                         : readOption("password-file", options.passwordFile);
    if (!secret)
        return secret.error();
    if (isToken && !kube::bearer(QString::fromUtf8(*secret)))
        return Error{"The file of --prometheus-token-file must hold one line."};
    // A token file is read again each minute. A pipe can be read only once.
    if (isToken)
        user.fields = {{"token", QString::fromUtf8(*secret)},
                       {"tokenFile",
                        QFileInfo(options.tokenFile).isFile() ? QFileInfo(options.tokenFile).absoluteFilePath() : ""}};
    else
        user.fields = {{"username", name}, {"password", QString::fromUtf8(*secret)}};
    isToken ? rememberSecret(*secret) : rememberPassword(name, QString::fromUtf8(*secret));
    api.disclosure = kube::Disclosure::Everything;
    api.needsNoTls = kube::isLoopback(url);
    return std::nullopt;
}

std::optional<Error> Address::takeHeaders(const QStringList& headers)
{
    static const QRegularExpression form(R"(^([\w-]+)\s*[:=]\s*([ -~]*)\z)");
    static const QRegularExpression ours(
        "^(authorization|host|accept(-encoding)?|connection|content-length|transfer-encoding|impersonate-.*)$",
        QRegularExpression::CaseInsensitiveOption);
    for (const auto& header : headers) {
        const auto parts = form.match(header.trimmed());
        if (!parts.hasMatch())
            return Error{
                "--prometheus-header must be 'NAME: VALUE' in one line of ASCII, such as 'X-Scope-OrgID: perf'."};
        if (ours.match(parts.captured(1)).hasMatch())
            return Error{QString("--prometheus-header can't set %1. For credentials, use --prometheus-token-file or "
                                 "--prometheus-user.")
                             .arg(parts.captured(1))};
        m_access.api.headers.append({parts.captured(1).toLatin1(), parts.captured(2).toLatin1()});
        rememberPossibleSecret(parts.captured(2).toLatin1());
    }
    return std::nullopt;
}

QString quoted(QString text)
{
    return '"' + text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n") + '"';
}

} // namespace leaseline::prometheus
