#include "model/collect/scrape/link.h"

#include "model/kube/config/proxy.h"

namespace leaseline::collect {

namespace {

using kube::Disclosure;
using Fetched = kube::Channel::Fetched;

/// What every kind of link has.
class ComponentLink : public Link {
protected:
    ComponentLink(const Context& context, const catalog::Component& component)
        : m_context(context)
        , m_component(component)
    {
    }

    const Context& context() const { return m_context; }

    kube::Request metricsRequest(const QString& target) const
    {
        return {target, kube::limits::answerTimeFor(m_context.settings.intervalOf(m_component)),
                "text/plain;version=0.0.4, */*;q=0.1"};
    }

    /// Puts the right next step on the replica's own refusal. `withheld` is the one for when we sent no credentials.
    Fetched explainingRefusals(const Fetched& fetched, const QString& withheld) const
    {
        return [fetched, withheld, noun = m_component.noun,
                credentials = m_component.credentials](const Result<kube::Response, kube::Failure>& response) {
            if (response || response.error().fault != kube::Fault::Denied || response.error().upstream) {
                fetched(response);
                return;
            }
            auto failure = response.error();
            if (credentials == catalog::Credentials::Never)
                failure.nextStep = QString("Leaseline never sends credentials to an %1.").arg(noun);
            else if (!withheld.isEmpty() && (failure.status == 401 || failure.anonymous))
                failure.nextStep = withheld;
            else if (failure.anonymous)
                failure.nextStep =
                    QString("The %1 got no credentials: a proxy does not pass its own on. Give the context "
                            "a user with a certificate or a token, which goes straight to the %1.")
                        .arg(noun);
            else if (failure.status == 401)
                failure.nextStep = QString("The %1 does not accept these credentials. Those of a gateway such as "
                                           "Rancher or Teleport work only at the gateway.")
                                       .arg(noun);
            else if (credentials == catalog::Credentials::IfVerified)
                failure.nextStep = kube::grantUrlAdvice("/metrics");
            else
                failure.nextStep =
                    kube::grantUrlAdvice("/metrics") + QString(" The %1 ignores impersonation.").arg(noun);
            fetched(failure);
        };
    }

private:
    const Context& m_context;
    const catalog::Component& m_component;
};

class TunnelLink final : public ComponentLink {
public:
    TunnelLink(const Context& context, const catalog::Component& component, const ReplicaAddress& address)
        : ComponentLink(context, component)
        , m_forward(context.credentials, address.pod, disclosureTo(component, address.route))
    {
        if (address.route.tokenWithheld)
            m_withheld = QString("Your token was not sent, because the pod is not known to be a mirror pod on a "
                                 "control-plane node, and could replay it. If you trust the pod, pass --%1.")
                             .arg(component.trustFlag);
    }

    void fetch(const Fetched& fetched) override
    {
        m_forward.fetch(metricsRequest("/metrics"), explainingRefusals(fetched, m_withheld));
    }
    void reset() override { m_forward.reset(); }

private:
    kube::PortForward m_forward;
    QString m_withheld;
};

/// Sends credentials only to a peer whose certificate verifies, or that the user trusts. Any other is asked without.
class UrlLink final : public ComponentLink {
public:
    UrlLink(const Context& context, const catalog::Component& component, const QUrl& url)
        : ComponentLink(context, component)
        , m_anonymous(context.credentials, endpoint(url, false, Disclosure::Nothing))
    {
        const auto& api = context.credentials.api();
        if (component.credentials == catalog::Credentials::Never)
            return;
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
        m_authenticated->fetch(metricsRequest({}), [this, fetched](const auto& response) {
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
        const auto& api = context().credentials.api();
        return {.base = url,
                .proxy = kube::isLoopback(url) ? QNetworkProxy(QNetworkProxy::NoProxy) : api.proxy,
                .authorities = api.authorities,
                .verify = verify,
                .disclosure = disclosure};
    }

    void fetchAnonymously(const Fetched& fetched)
    {
        m_anonymous.fetch(metricsRequest({}), [this, fetched](const auto& response) {
            // After a failure, try with credentials again: a restarted process may have a certificate that verifies.
            m_verifies = !response;
            explainingRefusals(fetched, m_withheld)(response);
        });
    }

    kube::Channel m_anonymous;
    std::optional<kube::Channel> m_authenticated;
    bool m_verifies = false;
    QString m_withheld = "No credentials were sent, because the certificate does not verify against the cluster's "
                         "CA. If you trust the network, pass --insecure-scheduler-tls.";
};

/// `ksh/metrics in the group metrics.eks.amazonaws.com`, from `/apis/GROUP/VERSION/RESOURCE/NAME/SUBRESOURCE`.
QString eksResourceIn(const QString& path)
{
    return path.section('/', 4, 4) + '/' + path.section('/', 6, 6) + " in the group " + path.section('/', 2, 2);
}

/// Asks the API server itself.
class ApiLink final : public ComponentLink {
public:
    ApiLink(const Context& context, const catalog::Component& component, ScrapeRoute route)
        : ComponentLink(context, component)
        , m_route(std::move(route))
        , m_channel(context.credentials)
    {
    }

    void fetch(const Fetched& fetched) override
    {
        m_channel.fetch(metricsRequest(m_route.address), [this, fetched](const auto& response) {
            if (response) {
                // A balancer keeps a connection on one replica, so only a new one can reach the others.
                if (m_route.kind == RouteKind::FrontDoor)
                    m_channel.reset();
                fetched(response);
                return;
            }
            auto failure = response.error();
            if (failure.status == 403)
                failure.nextStep = m_route.kind == RouteKind::Eks
                                       ? kube::grantAdvice("get", eksResourceIn(m_route.address))
                                       : kube::grantUrlAdvice("/metrics");
            if (failure.status == 0 && failure.fault != kube::Fault::Malformed
                && m_route.kind != RouteKind::FrontDoor) {
                failure.detail.prepend("the API server, which serves these metrics, can't be reached: ");
                failure.upstream = true;
            }
            fetched(failure);
        });
    }
    void reset() override { m_channel.reset(); }

private:
    ScrapeRoute m_route;
    kube::Channel m_channel;
};

} // namespace

Disclosure disclosureTo(const catalog::Component& component, const ScrapeRoute& route)
{
    return component.credentials == catalog::Credentials::Never ? Disclosure::Nothing
           : route.tokenWithheld                                ? Disclosure::Certificate
                                                                : Disclosure::Everything;
}

std::unique_ptr<Link> Link::create(const Context& context, const catalog::Component& component,
                                   const ReplicaAddress& address)
{
    if (address.route.kind == RouteKind::PortForward)
        return std::make_unique<TunnelLink>(context, component, address);
    if (address.route.kind == RouteKind::Url)
        return std::make_unique<UrlLink>(context, component, address.url);
    return std::make_unique<ApiLink>(context, component, address.route);
}

} // namespace leaseline::collect
