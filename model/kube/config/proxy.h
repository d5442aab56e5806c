#pragma once

#include "model/base/result.h"

#include <QNetworkProxy>
#include <QProcessEnvironment>
#include <QUrl>

namespace leaseline::kube {

/// An error never quotes the URL, which may hold a password.
Result<QNetworkProxy> proxyFromUrl(const QString& text);

/// Follows HTTPS_PROXY, HTTP_PROXY and NO_PROXY by kubectl's rules, so that both take the same route. Qt's own rules
/// differ: kubectl never uses a proxy for loopback, and accepts CIDR ranges and ports in NO_PROXY.
Result<QNetworkProxy> proxyFromEnvironment(const QUrl& server, const QProcessEnvironment& environment);

bool isLoopback(const QUrl& url);

} // namespace leaseline::kube
