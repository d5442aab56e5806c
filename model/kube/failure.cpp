#include "model/kube/failure.h"

#include "model/base/text.h"
#include "model/kube/limits.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace leaseline::kube {

namespace {

QString messageIn(const QJsonDocument& status, const QByteArray& body)
{
    // Where Kubernetes, Prometheus and Google's APIs put it, in that order.
    return status.isObject()
               ? status["message"].toString(status["error"].toString(status["error"]["message"].toString()))
               : QString::fromUtf8(body);
}

/// A health endpoint lists all its checks, one a line, and starts the line of a failing one with `[-]`.
QStringList failedChecksIn(const QString& message)
{
    static const QRegularExpression failedCheck(R"(^\[-\](\S+))", QRegularExpression::MultilineOption);
    QStringList names;
    for (const auto& check : failedCheck.globalMatch(message))
        names << plainMessage(check.captured(1));
    return names;
}

} // namespace

Failure failureFromStatus(int status, const QByteArray& body)
{
    Failure failure{.fault = status == 401 || status == 403 ? Fault::Denied : Fault::HttpError, .status = status};
    if (status >= 300 && status < 400) {
        failure.detail = QString("%1 redirect").arg(status);
        failure.nextStep = "Leaseline follows no redirect. Use the final address, or sign in to the gateway first.";
        return failure;
    }
    const auto json = QJsonDocument::fromJson(body);
    for (const auto& cause : json["details"]["causes"].toArray())
        failure.causes << plainLine(cause.toObject().value("reason").toString());
    auto message = messageIn(json, body);
    if (message.trimmed().startsWith('<')) {
        message = "with an HTML page";
    } else {
        failure.serverMessage = plainMessage(message);
        failure.failedChecks = failedChecksIn(message);
        // A Status names the user nowhere but in its message.
        failure.anonymous = message.contains("system:anonymous");
    }
    if (!failure.failedChecks.isEmpty())
        message = "not ready: " + failure.failedChecks.join(", ");
    const auto number = QString::number(status);
    failure.detail = plainMessage(message.startsWith(number) ? message : number + ' ' + message);
    if (status == 401)
        failure.nextStep = "The credentials were not accepted. Sign in again, and check that kubectl works.";
    if (status == 400 && failure.serverMessage.contains("HTTP request to an HTTPS server"))
        failure.nextStep = "Start the address with https://.";
    if (status == 429)
        failure.nextStep = "The server is shedding load. Leaseline waits as long as it asks.";
    return failure;
}

Failure pastSizeLimit(const QString& subject, qsizetype limit)
{
    return {.fault = Fault::Malformed,
            .detail = subject + " larger than the limit of " + formatBytes(double(limit)),
            .tooLarge = true};
}

Failure bodyTooLarge(qsizetype limit)
{
    return pastSizeLimit("the body is", limit);
}

QString grantAdvice(const QString& verbs, const QString& resource, const QString& inNamespace)
{
    return QString("Grant %1 on %2 %3.")
        .arg(verbs, resource, inNamespace.isEmpty() ? QString("in a ClusterRole") : "in the namespace " + inNamespace);
}

QString grantUrlAdvice(const QString& path)
{
    return grantAdvice("get", "the non-resource URL " + path);
}

} // namespace leaseline::kube
