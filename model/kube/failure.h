#pragma once

#include "model/base/result.h"
#include "model/base/times.h"

namespace leaseline::kube {

enum class Fault { Unreachable, Timeout, Denied, HttpError, Malformed };

/// Why a request gave nothing. Its texts hold no secret.
struct Failure {
    Fault fault = Fault::Unreachable;
    QString detail;
    QString nextStep;
    /// The HTTP status, or 0 when there was no answer.
    int status = 0;
    Duration retryAfter = 0s;
    /// The peer's certificate did not verify.
    bool untrusted = false;
    /// The fault lies with the API server or the way to it, and says nothing about what is behind it.
    bool upstream = false;
};

/// For an answer with an error status. The detail comes from a Kubernetes Status or Prometheus's error, else from plain
/// text.
Failure failureFromStatus(int status, const QByteArray& body);

Failure bodyTooLarge();

/// The next step after a 403 on a resource, such as `leases.coordination.k8s.io`.
QString grantAdvice(const QString& verbs, const QString& resource, const QString& inNamespace = {});

/// The next step after a 403 on a path that is no resource, such as `/metrics`.
QString grantUrlAdvice(const QString& path);

} // namespace leaseline::kube
