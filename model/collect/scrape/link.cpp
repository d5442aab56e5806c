#include "model/collect/scrape/link.h"

#include "model/kube/config/proxy.h"

namespace leaseline::collect {

namespace {

using kube::Disclosure;
using Fetched = kube::Channel::Fetched;

kube::Request metricsRequest(const Context& context, const QString& target)
{
    return {target, context.settings.answerTime(), "text/plain;version=0.0.4, */*;q=0.1"};
}

/// Puts the right next step on the scheduler's own refusal. `withheld` is for when we sent it no credentials.
Fetched explainingRefusals(const Fetched& fetched, const QString& withheld)
{
    return [=](const Result<kube::Response, kube::Failure>& response) {
        if (response || response.error().fault != kube::Fault::Denied || response.error().upstream) {
            fetched(response);
            return;
        }
        auto failure = response.error();
        if (!withheld.isEmpty() && (failure.status == 401 || failure.detail.contains("system:anonymous")))
            failure.nextStep = withheld;
        else if (failure.detail.contains("system:anonymous"))
            failure.nextStep = "The scheduler got no credentials: a proxy does not pass its own on. Give the context a "
                               "user with a certificate or a token, which goes straight to the scheduler.";
        else if (failure.status == 401)
            failure.nextStep = "The scheduler does not accept these credentials. Those of a gateway such as Rancher "
                               "or Teleport work only at the gateway.";
        else
            failure.nextStep = kube::grantUrlAdvice("/metrics") + " The scheduler ignores impersonation.";
        fetched(failure);
    };
}

class TunnelLink final : public SchedulerLink {
public:
    TunnelLink(const Context& context, const SchedulerAddress& address)
        : m_context(context)
        , m_forward(context.credentials, address.pod,
                    address.route.tokenWithheld ? Disclosure::Certificate : Disclosure::Everything)
    {
        if (address.route.tokenWithheld)
            m_withheld = "Your token was not sent, because the pod is not known to be a mirror pod on a control-plane "
                         "node, and could replay it. If you trust the pod, pass --trust-scheduler-pods.";
    }

    void fetch(const Fetched& fetched) override
    {
        m_forward.fetch(metricsRequest(m_context, "/metrics"), explainingRefusals(fetched, m_withheld));
    }
    void reset() override { m_forward.reset(); }

private:
    const Context& m_context;
    kube::PortForward m_forward;
    QString m_withheld;
};

/// Tries with credentials where the rules allow them. A peer that can't be verified is asked without.
class UrlLink final : public SchedulerLink {
public:
    UrlLink(const Context& context, const QUrl& url)
        : m_context(context)
        , m_anonymous(context.credentials, endpoint(url, false, Disclosure::Nothing))
    {
        const auto& api = context.credentials.api();
        if (url.scheme() != "https")
            m_withheld = "Plain HTTP gets no credentials. Use an https:// URL.";
        else if (context.settings.insecureSchedulerTls || !api.authorities.isEmpty())
            m_authenticated.emplace(context.credentials,
                                    endpoint(url, !context.settings.insecureSchedulerTls, Disclosure::Everything));
        m_verifies = m_authenticated.has_value();
    }

    void fetch(const Fetched& fetched) override
    {
        if (!m_authenticated || !m_verifies) {
            fetchAnonymously(fetched);
            return;
        }
        m_authenticated->fetch(metricsRequest(m_context, {}), [this, fetched](const auto& response) {
            m_verifies = response || !response.error().untrusted;
            m_verifies ? explainingRefusals(fetched, {})(response) : fetchAnonymously(fetched);
        });
    }

    void reset() override
    {
        m_anonymous.reset();
        if (m_authenticated)
            m_authenticated->reset();
    }

private:
    kube::Endpoint endpoint(const QUrl& url, bool verify, Disclosure disclosure) const
    {
        const auto& api = m_context.credentials.api();
        return {.base = url,
                .proxy = kube::isLoopback(url) ? QNetworkProxy(QNetworkProxy::NoProxy) : api.proxy,
                .authorities = api.authorities,
                .verify = verify,
                .disclosure = disclosure};
    }

    void fetchAnonymously(const Fetched& fetched)
    {
        m_anonymous.fetch(metricsRequest(m_context, {}), [this, fetched](const auto& response) {
            // Its next process may have a certificate that verifies.
            m_verifies = !response;
            explainingRefusals(fetched, m_withheld)(response);
        });
    }

    const Context& m_context;
    kube::Channel m_anonymous;
    std::optional<kube::Channel> m_authenticated;
    bool m_verifies = false;
    QString m_withheld = "No credentials were sent, because the certificate does not verify against the cluster's "
                         "CA. If you trust the network, pass --insecure-scheduler-tls.";
};

class ApiLink final : public SchedulerLink {
public:
    ApiLink(const Context& context, SchedulerRoute route)
        : m_context(context)
        , m_route(std::move(route))
        , m_channel(context.credentials)
    {
    }

    void fetch(const Fetched& fetched) override
    {
        m_channel.fetch(metricsRequest(m_context, m_route.address), [this, fetched](const auto& response) {
            if (response) {
                fetched(response);
                return;
            }
            auto failure = response.error();
            if (failure.status == 403)
                failure.nextStep = m_route.kind == SchedulerRoute::Kind::Eks
                                       ? kube::grantAdvice("get", "ksh/metrics in the group metrics.eks.amazonaws.com")
                                       : kube::grantUrlAdvice("/metrics");
            if (failure.status == 0 && failure.fault != kube::Fault::Malformed) {
                failure.detail.prepend("the API server, which serves these metrics, can't be reached: ");
                failure.upstream = true;
            }
            fetched(failure);
        });
    }
    void reset() override { m_channel.reset(); }

private:
    const Context& m_context;
    SchedulerRoute m_route;
    kube::Channel m_channel;
};

} // namespace

std::unique_ptr<SchedulerLink> SchedulerLink::create(const Context& context, const SchedulerAddress& address)
{
    if (address.route.kind == SchedulerRoute::Kind::PortForward)
        return std::make_unique<TunnelLink>(context, address);
    if (address.route.kind == SchedulerRoute::Kind::Url)
        return std::make_unique<UrlLink>(context, address.url);
    return std::make_unique<ApiLink>(context, address.route);
}

} // namespace leaseline::collect
