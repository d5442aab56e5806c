#include "model/collect/scrape/schedulerpod.h"

#include "model/catalog/components.h"

#include <QRegularExpression>

namespace leaseline::collect {

namespace {

const catalog::Component& schedulerRow()
{
    return catalog::component(Source::Scheduler);
}

bool looksLikeDefaultScheduler(const kube::Json& pod)
{
    const auto metadata = pod["metadata"];
    const auto selects = [&](const catalog::Discovery& discovery) {
        const QString selector = discovery.labelSelector;
        return metadata["namespace"].view() == discovery.location
               && metadata["labels"][selector.section('=', 0, 0).toStdString()].text() == selector.section('=', 1);
    };
    return std::ranges::any_of(schedulerRow().discoveries, selects)
           || schedulerRow().isUsualPod(metadata["name"].text(), pod["spec"]["nodeName"].text());
}

QString workloadOf(const kube::Json& pod)
{
    const auto metadata = pod["metadata"];
    const auto owner = metadata["ownerReferences"].at(0);
    const bool isStatic = metadata["annotations"]["kubernetes.io/config.mirror"].exists();
    // A static pod's name ends in its node's, and a ReplicaSet's in the hash of its revision.
    auto name = (isStatic || !owner.exists() ? metadata : owner)["name"].text();
    const QString suffix = '-' + (isStatic ? pod["spec"]["nodeName"] : metadata["labels"]["pod-template-hash"]).text();
    if (name.endsWith(suffix))
        name.chop(suffix.size());
    const auto podNamespace = metadata["namespace"].text();
    const bool isInControlPlane = std::ranges::any_of(
        schedulerRow().discoveries, [&](const auto& discovery) { return podNamespace == discovery.location; });
    return isInControlPlane ? name : podNamespace + '/' + name;
}

QString siblingSelectorOf(const kube::Json& pod)
{
    static const QStringList ofOnePodOrRevision{"pod-template-hash",
                                                "pod-template-generation",
                                                "controller-revision-hash",
                                                "statefulset.kubernetes.io/pod-name",
                                                "apps.kubernetes.io/pod-index",
                                                "app.kubernetes.io/version",
                                                "helm.sh/chart",
                                                "topology.kubernetes.io/zone",
                                                "topology.kubernetes.io/region"};
    QStringList terms;
    for (const auto& [key, value] : pod["metadata"]["labels"].members()) {
        if (const auto name = QString::fromUtf8(QByteArrayView(key)); !ofOnePodOrRevision.contains(name))
            terms << name + '=' + value.text();
    }
    return terms.join(',');
}

QString leaseIn(const QString& command)
{
    const auto lastValueOf = [&](const QString& flag) {
        const QRegularExpression pattern(QString(R"(.*--leader-elect-resource-%1[= ]["']?([a-z0-9.-]+))").arg(flag),
                                         QRegularExpression::DotMatchesEverythingOption);
        return pattern.match(command).captured(1).left(253);
    };
    const auto name = lastValueOf("name");
    const auto leaseNamespace = lastValueOf("namespace");
    return name.isEmpty() ? QString() : (leaseNamespace.isEmpty() ? "kube-system" : leaseNamespace) + '/' + name;
}

} // namespace

bool runsKubeScheduler(const kube::Json& container)
{
    static const QRegularExpression image(R"((?:^|[/-])kube-scheduler(?:-amd64|-arm64)?(?:[:@][^/]*)?$)");
    const auto program = container[container["command"].at(0).exists() ? "command" : "args"].at(0).text();
    const auto probesItsPort = [&](const char* probe) {
        const auto get = container[probe]["httpGet"];
        return get["scheme"].view() == "HTTPS" && get["port"].integer() == schedulerRow().port.usual;
    };
    return program.section('/', -1) == schedulerRow().program || container["image"].text().contains(image)
           || probesItsPort("livenessProbe") || probesItsPort("readinessProbe");
}

SchedulerPod schedulerPodOf(const kube::Json& pod, const QString& command)
{
    return {.isOfOtherScheduler = std::ranges::any_of(pod["spec"]["containers"].items(), runsKubeScheduler)
                                  && !looksLikeDefaultScheduler(pod),
            .workload = workloadOf(pod),
            .siblingSelector = siblingSelectorOf(pod),
            .lease = leaseIn(command)};
}

} // namespace leaseline::collect
