#include "model/collect/scrape/componentpods.h"

#include <QRegularExpression>

namespace leaseline::collect {

namespace {

quint16 asPort(std::optional<qint64> number)
{
    return number && *number > 0 && *number <= 65535 ? quint16(*number) : 0;
}

quint16 declaredPort(const kube::Json& container, const catalog::MetricsPort& known)
{
    // The command may be a shell line, so the flag is looked for in the whole of it.
    QStringList words;
    for (const char* field : {"command", "args"}) {
        for (const auto& word : container[field].items())
            words << QString::fromUtf8(QByteArrayView(word.view()));
    }
    const QRegularExpression flag(QString(".*") + known.flagPattern, QRegularExpression::DotMatchesEverythingOption);
    if (const auto port = asPort(flag.match(words.join(' ')).captured(1).toLongLong()))
        return port;

    const auto ports = container["ports"].items();
    for (const char* probe : {"livenessProbe", "readinessProbe", "startupProbe"}) {
        const auto get = container[probe]["httpGet"];
        if (!get.exists() || (get["scheme"].view() == "HTTPS") != known.usesTls)
            continue;
        auto number = get["port"].integer();
        for (const auto& port : ports) {
            if (!number && port["name"].view() == get["port"].view())
                number = port["containerPort"].integer();
        }
        if (const auto port = asPort(number))
            return port;
    }
    const auto only = ports.size() == 1 ? asPort(ports[0]["containerPort"].integer()) : quint16(0);
    return only != 0 && only != known.ignored ? only : known.usual;
}

bool canServe(const kube::Json& pod)
{
    const auto phase = pod["status"]["phase"].view();
    return !pod["spec"]["nodeName"].view().empty() && phase != "Succeeded" && phase != "Failed";
}

} // namespace

ComponentPod componentPodOf(const kube::Json& pod, const catalog::Component& component)
{
    const auto metadata = pod["metadata"];
    const auto containers = pod["spec"]["containers"].items();
    auto own = containers.empty() ? kube::Json() : containers.front();
    for (const auto& container : containers) {
        if (container["name"].view() == component.program)
            own = container;
    }
    return {.port = {metadata["namespace"].text(), metadata["name"].text(), declaredPort(own, component.port),
                     component.port.usesTls, component.advice.ifPortIsClosed, component.advice.withoutWebSockets},
            .node = pod["spec"]["nodeName"].text(),
            .hostNetwork = pod["spec"]["hostNetwork"].isTrue(),
            .isMirror = metadata["annotations"]["kubernetes.io/config.mirror"].exists()};
}

ComponentPods::ComponentPods(const Context& context, const catalog::Component& component, kube::WatchSpec spec,
                             Handlers handlers)
    : m_component(component)
    , m_handlers(std::move(handlers))
    , m_watch(context.credentials, context.watches, std::move(spec), *this)
{
    m_watch.start();
}

void ComponentPods::listed(const kube::Json& object)
{
    if (canServe(object))
        m_listed[object["metadata"]["name"].text()] = componentPodOf(object, m_component);
}

void ComponentPods::listEnded()
{
    m_pods = std::exchange(m_listed, {});
    m_handlers.changed();
}

void ComponentPods::changed(Change change, const kube::Json& object, bool /*replayed*/)
{
    const auto name = object["metadata"]["name"].text();
    if (change == Change::Deleted || !canServe(object))
        m_pods.erase(name);
    else
        m_pods[name] = componentPodOf(object, m_component);
    m_handlers.changed();
}

} // namespace leaseline::collect
