#include "model/collect/scrape/link.h"

#include "model/kube/config/proxy.h"

namespace leaseline::collect {

namespace {

using kube::Disclosure;
using kube::Receiver;
using Outcome = std::optional<kube::Failure>;

kube::Request metricsRequest(const QString& target, Duration timeLimit)
{
    return {target, timeLimit, "text/plain;version=0.0.4, */*;q=0.1"};
}

/// The same receiver, but its request ends in a call of `finished`.
Receiver endingWith(Receiver receiver, std::function<void(Outcome)> finished)
{
    receiver.finished = std::move(finished);
    return receiver;
}

/// What every kind of link has.
class ComponentLink : public Link {
protected:
    ComponentLink(const Context& context, const catalog::Component& component)
        : m_context(context)
        , m_component(component)
    {
    }

    const Context& context() const { return m_context; }

    /// Puts the right next step on the replica's own refusal. `withheld` is the one for when we sent no credentials.
    Outcome withRefusalExplained(Outcome failure, const QString& withheld) const
    {
        if (failure && failure->fault == kube::Fault::Denied && !failure->upstream)
            failure->nextStep = adviceAfter(*failure, withheld);
        return failure;
    }

private:
    QString adviceAfter(const kube::Failure& failure, const QString& withheld) const
    {
        if (m_component.credentials == catalog::Credentials::Never)
            return QString("Leaseline never sends credentials to an %1.").arg(m_component.noun);
        if (!withheld.isEmpty() && (failure.status == 401 || failure.anonymous))
            return withheld;
        if (failure.anonymous)
            return QString("The %1 got no credentials: a proxy does not pass its own on. Give the context "
                           "a user with a certificate or a token, which goes straight to the %1.")
                .arg(m_component.noun);
        if (failure.status == 401)
            return QString("The %1 does not accept these credentials. Those of a gateway such as "
                           "Rancher or Teleport work only at the gateway.")
                .arg(m_component.noun);
        if (m_component.credentials == catalog::Credentials::IfVerified)
            return kube::grantUrlAdvice("/metrics");
        return kube::grantUrlAdvice("/metrics") + QString(" The %1 ignores impersonation.").arg(m_component.noun);
    }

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

    void stream(Duration timeLimit, const Receiver& receiver) override
    {
        m_forward.stream(metricsRequest("/metrics", timeLimit),
                         endingWith(receiver, [this, finished = receiver.finished](const Outcome& failure) {
                             finished(withRefusalExplained(failure, m_withheld));
                         }));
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

    void stream(Duration timeLimit, const Receiver& receiver) override
    {
        if (!m_authenticated || !m_verifies) {
            streamAnonymously(timeLimit, receiver);
            return;
        }
        const auto finished = [this, timeLimit, receiver](const Outcome& failure) {
            m_verifies = !failure || !failure->untrusted;
            m_verifies ? receiver.finished(withRefusalExplained(failure, {})) : streamAnonymously(timeLimit, receiver);
        };
        m_authenticated->stream(metricsRequest({}, timeLimit), endingWith(receiver, finished));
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

    void streamAnonymously(Duration timeLimit, const Receiver& receiver)
    {
        const auto finished = [this, passOn = receiver.finished](const Outcome& failure) {
            // After a failure, try with credentials again: a restarted process may have a certificate that verifies.
            m_verifies = failure.has_value();
            passOn(withRefusalExplained(failure, m_withheld));
        };
        m_anonymous.stream(metricsRequest({}, timeLimit), endingWith(receiver, finished));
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

    void stream(Duration timeLimit, const Receiver& receiver) override
    {
        const auto finished = [this, passOn = receiver.finished](const Outcome& failure) {
            // A balancer keeps a connection on one replica, so only a new one can reach the others.
            if (!failure && m_route.kind == RouteKind::FrontDoor)
                m_channel.reset();
            passOn(failure ? Outcome(explained(*failure)) : std::nullopt);
        };
        m_channel.stream(metricsRequest(m_route.address, timeLimit), endingWith(receiver, finished));
    }
    void reset() override { m_channel.reset(); }

private:
    kube::Failure explained(kube::Failure failure) const
    {
        if (failure.status == 403)
            failure.nextStep = m_route.kind == RouteKind::Eks ? kube::grantAdvice("get", eksResourceIn(m_route.address))
                                                              : kube::grantUrlAdvice("/metrics");
        if (failure.status == 0 && failure.fault != kube::Fault::Malformed && m_route.kind != RouteKind::FrontDoor) {
            failure.detail.prepend("the API server, which serves these metrics, can't be reached: ");
            failure.upstream = true;
        }
        return failure;
    }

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
