#pragma once

#include "model/base/result.h"
#include "model/base/times.h"
#include "model/kube/limits.h"

#include <QStringList>

namespace leaseline::kube {

enum class Fault { Unreachable, Timeout, Denied, HttpError, Malformed };

/// Why a request failed. Its texts hold no secret. `detail` and `nextStep` are for people: logic reads the other
/// fields.
struct Failure {
    Fault fault = Fault::Unreachable;
    QString detail;
    QString nextStep;
    /// The HTTP status, or 0 when there was no answer.
    int status = 0;
    Duration retryAfter = 0s;
    /// The peer's certificate did not verify.
    bool untrusted = false;
    /// The request was for something behind the API server, such as a pod, and failed before it got that far. So the
    /// failure says nothing about that target.
    bool upstream = false;
    /// The checks that a health endpoint such as /readyz marks with `[-]`.
    QStringList failedChecks;
    /// The headers, the body or one object in it is past its limit in limits.h.
    bool tooLarge = false;
    /// The server took the request for one from `system:anonymous`.
    bool anonymous = false;
    /// The server's own words, for a server that gives its reason in no other form. Empty for an HTML page.
    QString serverMessage;
    /// The `reason` of each entry in `details.causes` of a Kubernetes Status, such as `ResourceVersionTooLarge`.
    QStringList causes;
};

/// Describes an answer with an error status. Its body may be a Kubernetes Status, a JSON error of Prometheus or Google,
/// or plain text.
Failure failureFromStatus(int status, const QByteArray& body);

/// `subject` starts the sentence, as in "an object is".
Failure pastSizeLimit(const QString& subject, qsizetype limit);
Failure bodyTooLarge(qsizetype limit = limits::bodyBytes);

/// The next step after a 403 on a resource, such as `leases.coordination.k8s.io`.
QString grantAdvice(const QString& verbs, const QString& resource, const QString& inNamespace = {});

/// The next step after a 403 on a path that is no resource, such as `/metrics`.
QString grantUrlAdvice(const QString& path);

} // namespace leaseline::kube
