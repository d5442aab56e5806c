#include "model/prometheus/store.h"

#include <QRegularExpression>

namespace leaseline::prometheus {

Store::Store(Address address, RunClock& clock, kube::Credentials* cluster, Duration timeLimit)
    : m_address(std::move(address))
    , m_timeLimit(timeLimit)
    , m_own(m_address.access(), clock)
    , m_channel(m_address.isService() ? *cluster : m_own,
                m_address.endpoint(m_address.isService() ? cluster->api() : kube::Endpoint()))
{
}

void Store::query(const QString& expression, std::optional<WallTime> time, Answered answered)
{
    QString target = "/api/v1/query?query=" + QUrl::toPercentEncoding(expression);
    if (time)
        target += "&time=" + QString::number(toSeconds(time->time_since_epoch()), 'f', 3);
    m_channel.fetch({target, m_timeLimit}, [this, answered = std::move(answered)](const auto& response) {
        if (!response) {
            answered(explain(response.error()));
            return;
        }
        auto answer = parseAnswer(m_parser, response->body);
        const auto hide = [this](const QString& text) {
            // A token file may have changed since it was first read.
            static const QRegularExpression bearer("Bearer \\S+");
            return QString::fromUtf8(m_address.access().api.redact(text.toUtf8(), {})).replace(bearer, "[redacted]");
        };
        if (!answer) {
            answered(kube::Failure{kube::Fault::Malformed, hide(answer.error().message),
                                   "Check that " + m_address.shown() + " is the store's API, with its path prefix."});
            return;
        }
        answer->partial = hide(answer->partial);
        answered(std::move(*answer));
    });
}

/// A channel's advice is about an API server.
kube::Failure Store::explain(kube::Failure failure) const
{
    const bool isService = m_address.isService();
    if (isService && failure.status == 403 && failure.detail.contains("services/proxy"))
        failure.nextStep = kube::grantAdvice("get", "services/proxy", m_address.shown().section('/', 0, 0));
    else if (failure.fault == kube::Fault::Denied && !failure.upstream)
        failure.nextStep =
            isService ? "The service proxy passes on no credentials. If the store wants some, give --prometheus a URL."
                      : "Check --prometheus-token-file, or the user and password, and the tenant's header.";
    else if (failure.status == 404 || (isService && failure.status == 503))
        failure.nextStep = isService ? "Check the service's name and port, and the path prefix."
                                     : "Check the URL's path prefix. Mimir's is /prometheus.";
    else if (failure.untrusted && !isService)
        failure.nextStep = "Check the URL's host, and name the store's CA with --prometheus-ca.";
    else if (failure.status == 400 && failure.nextStep.isEmpty())
        failure.nextStep = "Check --prometheus-selector.";
    else if (failure.nextStep.isEmpty())
        failure.nextStep = "See the store's log.";
    return failure;
}

} // namespace leaseline::prometheus
