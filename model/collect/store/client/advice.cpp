#include "model/collect/store/client/advice.h"

namespace leaseline::prometheus {

namespace {

/// Amazon's own words for a request that has no signature, or a token in its place.
bool wantsSigV4(const kube::Failure& failure)
{
    return failure.status == 403
           && (failure.serverMessage.contains(u"Missing Authentication Token")
               || failure.serverMessage.contains(u"Authorization header requires"));
}

std::optional<QString> serviceAdvice(const kube::Failure& failure, const Address& address)
{
    const auto inNamespace = address.shown().section('/', 0, 0);
    if (failure.upstream)
        return std::nullopt;
    if (inNamespace == QLatin1String(openShiftNamespace) && failure.status != 0)
        return openShiftAdvice();
    if (failure.status == 403 && failure.serverMessage.contains(u"services/proxy"))
        return kube::grantAdvice("get", "services/proxy", inNamespace);
    if (failure.fault == kube::Fault::Denied)
        return "The service proxy passes on no credentials. If the store wants some, give --prometheus a URL.";
    if (failure.status == 404 || failure.status == 503)
        return "Check the service's name and port, and the path prefix.";
    if (failure.status == 400 && failure.serverMessage.contains(u"HTTPS"))
        return "That port speaks TLS. Name it as NAMESPACE/https:SERVICE:PORT.";
    return std::nullopt;
}

std::optional<QString> urlAdvice(const kube::Failure& failure)
{
    if (wantsSigV4(failure))
        return "Amazon's store wants requests signed with SigV4. Run aws-sigv4-proxy, and give --prometheus its URL.";
    if (failure.fault == kube::Fault::Denied && !failure.upstream)
        return "Check --prometheus-token-file, or the user and password, and the tenant's header.";
    if (failure.status == 404)
        return "Check the URL's path prefix. Mimir's is /prometheus, and vmselect's /select/0/prometheus.";
    if (failure.untrusted)
        return "Check the URL's host, and name the store's CA with --prometheus-ca.";
    return std::nullopt;
}

} // namespace

kube::Failure withStoreAdvice(kube::Failure failure, const Address& address)
{
    if (const auto advice = address.isService() ? serviceAdvice(failure, address) : urlAdvice(failure))
        failure.nextStep = *advice;
    else if (failure.nextStep.isEmpty())
        failure.nextStep = failure.status == 400 && !address.selector().isEmpty() ? "Check --prometheus-selector."
                                                                                  : "See the store's log.";
    return failure;
}

QString openShiftAdvice(const QString& routeHost)
{
    const auto host =
        routeHost.isEmpty()
            ? QString("$(oc get route thanos-querier -n %1 -o jsonpath={.spec.host})").arg(openShiftNamespace)
            : routeHost;
    return QString("To take the control plane's metrics from OpenShift's store, pass --prometheus https://%1 "
                   "--prometheus-token-file <(oc whoami -t). That takes the ClusterRole cluster-monitoring-view, and "
                   "--prometheus-ca if the router's CA is private.")
        .arg(host);
}

} // namespace leaseline::prometheus
