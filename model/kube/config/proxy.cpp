#include "model/kube/config/proxy.h"

#include "model/base/secrets.h"

#include <QHostAddress>

namespace leaseline::kube {

namespace {

bool isExempt(const QUrl& server, const QString& rule)
{
    const QHostAddress address(server.host());
    if (rule == "*")
        return true;
    if (rule.contains('/'))
        return address.isInSubnet(QHostAddress::parseSubnet(rule));
    if (!address.isNull() && address == QHostAddress(rule))
        return true;

    // A leading dot asks for subdomains only.
    const bool subdomainsOnly = rule.startsWith('.') || rule.startsWith("*.");
    const QUrl named("//" + (subdomainsOnly ? rule.section('.', 1) : rule));
    const int port = server.port(server.scheme() == "https" ? 443 : 80);
    if (named.host().isEmpty() || named.port(port) != port)
        return false;
    if (!subdomainsOnly && server.host() == named.host())
        return true;
    return address.isNull() && server.host().endsWith('.' + named.host());
}

} // namespace

bool isLoopback(const QUrl& url)
{
    return url.host() == "localhost" || QHostAddress(url.host()).isLoopback();
}

Result<QNetworkProxy> proxyFromUrl(const QString& text)
{
    const QUrl url(text);
    const auto scheme = url.scheme();
    if (scheme == "https")
        return Error{"names an https:// proxy, and Qt cannot speak TLS to a proxy. Use http:// or socks5://, or "
                     "connect through kubectl proxy."};
    if (url.host().isEmpty() || (scheme != "http" && scheme != "socks5" && scheme != "socks5h"))
        return Error{"must be a URL that starts with http:// or socks5://."};
    rememberPassword(url.userName(), url.password());
    const bool isHttp = scheme == "http";
    return QNetworkProxy(isHttp ? QNetworkProxy::HttpProxy : QNetworkProxy::Socks5Proxy, url.host(),
                         quint16(url.port(isHttp ? 80 : 1080)), url.userName(), url.password());
}

Result<QNetworkProxy> proxyFromEnvironment(const QUrl& server, const QProcessEnvironment& environment)
{
    const auto variable = [&](const QString& name) {
        return environment.value(name).isEmpty() ? environment.value(name.toLower()) : environment.value(name);
    };
    const QString name = server.scheme() == "https" ? "HTTPS_PROXY" : "HTTP_PROXY";
    const auto text = variable(name);
    const auto rules = variable("NO_PROXY").split(',', Qt::SkipEmptyParts);
    const bool exempt =
        std::ranges::any_of(rules, [&](const QString& rule) { return isExempt(server, rule.trimmed()); });
    if (text.isEmpty() || exempt || isLoopback(server))
        return QNetworkProxy(QNetworkProxy::NoProxy);

    auto proxy = proxyFromUrl(text.contains("://") ? text : "http://" + text);
    if (!proxy)
        return Error{name + ' ' + proxy.error().message};
    return proxy;
}

} // namespace leaseline::kube
