#include "model/collect/scrape/componentpods.h"

#include <QRegularExpression>

namespace leaseline::collect {

namespace {

constexpr quint16 defaultPort = 10259;

quint16 asPort(std::optional<qint64> number)
{
    return number && *number > 0 && *number <= 65535 ? quint16(*number) : 0;
}

quint16 declaredPort(const kube::Json& container)
{
    // The command may be a shell line, so the flag is looked for in the whole of it.
    QStringList words;
    for (const char* field : {"command", "args"}) {
        for (const auto& word : container[field].items())
            words << QString::fromUtf8(QByteArrayView(word.view()));
    }
    static const QRegularExpression flag(R"(.*--secure-port[= ](\d+))", QRegularExpression::DotMatchesEverythingOption);
    if (const auto port = asPort(flag.match(words.join(' ')).captured(1).toLongLong()))
        return port;

    const auto ports = container["ports"].items();
    for (const char* probe : {"livenessProbe", "readinessProbe", "startupProbe"}) {
        const auto get = container[probe]["httpGet"];
        if (get["scheme"].view() != "HTTPS")
            continue;
        auto number = get["port"].integer();
        for (const auto& port : ports) {
            if (!number && port["name"].view() == get["port"].view())
                number = port["containerPort"].integer();
        }
        if (const auto port = asPort(number))
            return port;
    }
    // Old releases declare only their plain-HTTP port.
    constexpr quint16 insecurePort = 10251;
    const auto only = ports.size() == 1 ? asPort(ports[0]["containerPort"].integer()) : quint16(0);
    return only != 0 && only != insecurePort ? only : defaultPort;
}

bool canServe(const kube::Json& pod)
{
    const auto phase = pod["status"]["phase"].view();
    return !pod["spec"]["nodeName"].view().empty() && phase != "Succeeded" && phase != "Failed";
}

} // namespace

SchedulerPod schedulerPodOf(const kube::Json& pod)
{
    const auto metadata = pod["metadata"];
    const auto containers = pod["spec"]["containers"].items();
    auto scheduler = containers.empty() ? kube::Json() : containers.front();
    for (const auto& container : containers) {
        if (container["name"].view() == "kube-scheduler")
            scheduler = container;
    }
    return {.port = {metadata["namespace"].text(), metadata["name"].text(), declaredPort(scheduler)},
            .node = pod["spec"]["nodeName"].text(),
            .hostNetwork = pod["spec"]["hostNetwork"].isTrue(),
            .isMirror = metadata["annotations"]["kubernetes.io/config.mirror"].exists()};
}

SchedulerPods::SchedulerPods(const Context& context, kube::WatchSpec spec, Handlers handlers)
    : m_handlers(std::move(handlers))
    , m_watch(context.credentials, context.watches, std::move(spec), *this)
{
    m_watch.start();
}

void SchedulerPods::listed(const kube::Json& object)
{
    if (canServe(object))
        m_listed[object["metadata"]["name"].text()] = schedulerPodOf(object);
}

void SchedulerPods::listEnded()
{
    m_pods = std::exchange(m_listed, {});
    m_handlers.changed();
}

void SchedulerPods::changed(Change change, const kube::Json& object, bool /*replayed*/)
{
    const auto name = object["metadata"]["name"].text();
    if (change == Change::Deleted || !canServe(object))
        m_pods.erase(name);
    else
        m_pods[name] = schedulerPodOf(object);
    m_handlers.changed();
}

} // namespace leaseline::collect
