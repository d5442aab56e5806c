#include "model/collect/poll/apiprobe.h"

#include "model/base/text.h"

#include <QJsonDocument>

namespace leaseline::collect {

ApiProbe::ApiProbe(const Context& context)
    : m_context(context)
    , m_channel(context.credentials)
    , m_pacer(
          context.clock, context.settings.interval, [this] { attempt(); }, [this] { m_channel.reset(); })
{
    m_pacer.hurry();
}

void ApiProbe::attempt()
{
    // The version goes first, so that the probe's time does not include setting up the connection.
    m_knowsVersion ? askReadiness() : askVersion();
}

void ApiProbe::askVersion()
{
    m_channel.fetch({"/version", m_context.settings.answerTime()}, [this](const auto& response) {
        if (response) {
            m_knowsVersion = true;
            const auto version = plainLine(QJsonDocument::fromJson(response->body)["gitVersion"].toString(), 60);
            if (!version.isEmpty())
                m_context.observe(VersionSeen{version});
        } else if (const int status = response.error().status; status == 403 || status == 404) {
            m_knowsVersion = true;
        } else {
            fail(response.error());
            return;
        }
        askReadiness();
    });
}

void ApiProbe::askReadiness()
{

    m_channel.fetch({"/readyz", m_context.settings.answerTime(), "*/*"}, [this](const auto& response) {
        if (!response) {
            fail(response.error());
        } else if (response->body.trimmed() != "ok") {
            fail({kube::Fault::Malformed, "/readyz answered 200 without saying ok",
                  "Check that the kubeconfig's server is an API server, and not a sign-in page."});
        } else {
            m_context.observe(ApiProbed{response->sent});
            m_pacer.succeeded();
        }
    });
}

void ApiProbe::fail(kube::Failure failure)
{
    if (failure.status == 0)
        m_knowsVersion = false;
    if (failure.status == 403)
        failure.nextStep = kube::grantUrlAdvice("/readyz");
    m_context.fail(Target::only(Source::ApiServer), failure, m_pacer.started());
    // An outage is timed by these probes, so only a refusal slows them down.
    const bool isRefused = failure.fault == kube::Fault::Denied || failure.status == 429 || failure.retryAfter > 0s;
    isRefused ? m_pacer.failed(failure.retryAfter) : m_pacer.succeeded();
}

} // namespace leaseline::collect
