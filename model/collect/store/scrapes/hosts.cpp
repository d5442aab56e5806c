#include "model/collect/store/scrapes/hosts.h"

#include "model/collect/store/client/address.h"
#include "model/collect/store/scrapes/componentseries.h"

#include <QHostAddress>
#include <QRegularExpression>
#include <QUrl>

namespace leaseline::prometheus {

namespace {

constexpr size_t mostAddresses = 512;

QString firstOf(const Labels& labels, std::initializer_list<const char*> names)
{
    for (const char* name : names) {
        if (const auto found = labels.find(name); found != labels.end() && !found->second.isEmpty())
            return found->second;
    }
    return {};
}

QString nodeIn(const Labels& labels)
{
    return firstOf(labels, {"node", "nodename", "node_name", "kubernetes_node", "kubernetes_io_hostname",
                            "k8s_node_name", "hostname", "host"});
}

/// The node in a static pod's name. Empty for any other pod.
QString nodeOfStaticPod(const QString& pod, const catalog::Component& component)
{
    return QRegularExpression(QString("^%1-(.+)$").arg(component.inStores.staticPod)).match(pod).captured(1);
}

} // namespace

/// Prometheus's operator, older charts and OpenTelemetry each have their own names for these labels.
QString podIn(const Labels& labels)
{
    return firstOf(labels, {"pod", "pod_name", "kubernetes_pod_name", "k8s_pod_name"});
}

QString instanceIn(const Labels& labels)
{
    return firstOf(labels, {"instance"});
}

QString addressIn(const Labels& labels)
{
    const auto host = QUrl("//" + instanceIn(labels)).host();
    return host == u"localhost" || host == u"127.0.0.1" || host == u"::1" ? QString() : host;
}

int portIn(const Labels& labels)
{
    return QUrl("//" + instanceIn(labels)).port();
}

QString hostIn(const Labels& labels, const catalog::Component& component)
{
    const auto pod = podIn(labels);
    // A mirror pod's name ends in its node's, and it holds the Lease under the node's name. Any other pod holds it
    // under its own name, and may share its node.
    if (const auto node = nodeIn(labels); !node.isEmpty())
        return pod.isEmpty() || pod.endsWith(node) ? node : pod;
    if (auto node = nodeOfStaticPod(pod, component); !node.isEmpty())
        return node;
    const auto address = addressIn(labels);
    return QHostAddress(address).isNull() ? address : QString();
}

bool isAnotherInstance(const Labels& labels, const catalog::Component& component)
{
    const auto& own = component.inStores.ownInstance;
    if (!own)
        return false;
    const auto job = firstOf(labels, {"job"});
    if ((job + ' ' + podIn(labels)).contains(QRegularExpression(own->otherNames)))
        return true;
    // The namespace may be that of a Service which stands for the hosts, and not that of a pod.
    const auto inNamespace = firstOf(labels, {"namespace", "kubernetes_namespace", "k8s_namespace_name"});
    const bool isBestJob = job.contains(QRegularExpression(component.inStores.preferredJobs.front()));
    return !inNamespace.isEmpty() && !matchesWhole(inNamespace, own->namespaces) && !isBestJob
           && (!podIn(labels).isEmpty() || job.contains(QLatin1StringView(component.program)));
}

QStringList Hosts::matchers() const
{
    QStringList pods;
    QStringList ports;
    for (const auto& other : catalog::components()) {
        if (&other == &m_component)
            continue;
        pods << other.inStores.staticPod;
        for (const int port : other.inStores.ports)
            ports << QString::number(port);
    }
    return {R"(__name__="up",pod=~)" + quoted('(' + pods.join('|') + ")-.+"),
            R"(__name__="up",instance=~)" + quoted(".+:(" + ports.join('|') + ')')};
}

void Hosts::learn(const Answer& answer)
{
    for (const auto& series : answer.series) {
        const auto& labels = series.labels;
        const auto address = addressIn(labels);
        if (address.isEmpty() || (m_namesByAddress.size() >= mostAddresses && !m_namesByAddress.contains(address)))
            continue;
        for (const auto& other : catalog::components()) {
            const bool isOfOther = !nodeOfStaticPod(podIn(labels), other).isEmpty()
                                   || std::ranges::count(other.inStores.ports, portIn(labels)) > 0;
            if (&other == &m_component || !isOfOther || isAnotherInstance(labels, other))
                continue;
            auto& names = m_namesByAddress[address];
            if (const auto host = hostIn(labels, other); !host.isEmpty() && names.size() < 2 && !names.contains(host))
                names << host;
        }
    }
}

QString Hosts::nameAt(const QString& address) const
{
    const auto found = m_namesByAddress.find(address);
    if (found == m_namesByAddress.end())
        return {};
    return found->second.size() == 1 ? found->second.front() : address;
}

} // namespace leaseline::prometheus
