#include "model/collect/prometheussearch.h"

#include "model/kube/json.h"

namespace leaseline::collect {

namespace {

/// 0 for a service that is no Prometheus. The operator's own is headless, and a last resort.
int rankOfService(const kube::Json& service)
{
    const auto name = service["metadata"]["name"].view();
    const auto app = service["metadata"]["labels"]["app"].view();
    if (app == "kube-prometheus-stack-prometheus"
        || (name.ends_with("-prometheus") && name.find("kube-prom") != std::string_view::npos))
        return 3;
    return name == "prometheus-k8s" ? 2 : name == "prometheus-operated" ? 1 : 0;
}

QString bestServiceIn(const kube::Json& list)
{
    std::pair<int, QString> best;
    for (const auto& service : list["items"].items()) {
        const auto ports = service["spec"]["ports"].items();
        const auto web = std::ranges::find_if(ports, [](const kube::Json& port) {
            return port["name"].view() == "http-web" || port["name"].view() == "web";
        });
        if (const int rank = rankOfService(service); rank > best.first && !ports.empty())
            best = {rank, service["metadata"]["namespace"].text() + '/' + service["metadata"]["name"].text() + ':'
                              + QString::number(
                                  (web != ports.end() ? *web : ports.front())["port"].integer().value_or(9090))};
    }
    return best.second;
}

} // namespace

PrometheusSearch::PrometheusSearch(const Context& context)
    : m_context(context)
    , m_channel(context.credentials)
{
    list("/api/v1/services", false);
}

void PrometheusSearch::list(const QString& path, bool isLastTry)
{
    m_channel.fetch({path + "?resourceVersion=0"}, [this, isLastTry](const auto& response) {
        if (!response && response.error().status == 403 && !isLastTry) {
            list("/api/v1/namespaces/monitoring/services", true);
            return;
        }
        kube::JsonParser parser;
        const auto services = response ? parser.parse(response->body) : Error();
        m_context.observe(PrometheusSought{services ? bestServiceIn(*services) : QString()});
    });
}

} // namespace leaseline::collect
