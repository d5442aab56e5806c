#include "model/collect/scrape/componentpods.h"

#include "model/base/text.h"

#include <QRegularExpression>

namespace leaseline::collect {

namespace {

quint16 asPort(std::optional<qint64> number)
{
    return number && *number > 0 && *number <= 65535 ? quint16(*number) : 0;
}

/// Its command and its variables as one text. The command may be a shell line, so a flag need not be a word of its own.
QString commandOf(const kube::Json& container)
{
    const auto textOf = [](const kube::Json& word) { return QString::fromUtf8(QByteArrayView(word.view())); };
    QStringList words;
    for (const auto& variable : container["env"].items())
        words << textOf(variable["name"]) + '=' + textOf(variable["value"]);
    for (const char* field : {"command", "args"}) {
        for (const auto& word : container[field].items())
            words << textOf(word);
    }
    return words.join(' ');
}

quint16 declaredPort(const kube::Json& container, const catalog::MetricsPort& known)
{
    const QRegularExpression flag(QString(".*") + known.flagPattern, QRegularExpression::DotMatchesEverythingOption);
    if (const auto port = asPort(flag.match(commandOf(container)).captured(1).toLongLong()))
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
        if (const auto port = asPort(number); port != 0 && port != known.ignored)
            return port;
    }
    const auto only = ports.size() == 1 ? asPort(ports[0]["containerPort"].integer()) : quint16(0);
    return only != 0 && only != known.ignored ? only : known.usual;
}

/// Only a value that looks like a number, a time or a word is kept. As for the program itself, the last one counts.
QStringList tuningFlagsOf(const kube::Json& container, const catalog::Component& component)
{
    static const QRegularExpression flag(
        R"((?:^|\s)--([a-z-]+)(?:=["']?([\w.]{1,20})["']?|\s+(\d[\w.]{0,19}))?(?=\s|$))");
    QMap<QString, QString> values;
    const auto command = commandOf(container);
    const bool hasConfig = command.contains(u"--config=") || command.contains(u"--config ");
    for (const auto& match : flag.globalMatch(command)) {
        const QString value = match.captured(2) + match.captured(3);
        if (component.tuningFlags.contains(match.captured(1))
            && !(hasConfig && component.flagsIgnoredWithConfig.contains(match.captured(1))))
            values[match.captured(1)] = value.isEmpty() ? "true" : plainLine(value);
    }
    QStringList flags;
    for (auto entry = values.cbegin(); entry != values.cend(); ++entry)
        flags << entry.key() + '=' + *entry;
    return flags;
}

std::optional<ContainerExit> exitOf(const kube::Json& terminated)
{
    if (!terminated.exists())
        return std::nullopt;
    return ContainerExit{parseRfc3339(terminated["finishedAt"].text()), terminated["reason"].text(),
                         terminated["exitCode"].integer()};
}

ContainerInfo containerInfoOf(const kube::Json& pod, const kube::Json& container, const catalog::Component& component)
{
    // The image's name may hold a private registry's, so only its tag is kept.
    const auto image = container["image"].text().section('@', 0, 0).section('/', -1);
    ContainerInfo info{image.section(':', 1), tuningFlagsOf(container, component)};
    for (const auto& status : pod["status"]["containerStatuses"].items()) {
        if (status["name"].view() != container["name"].view())
            continue;
        const auto state = status["state"];
        const auto last = status["lastState"]["terminated"];
        // While the kubelet waits to start it again, the newest container is the one in `lastState`.
        const bool isWaiting = !state["running"].exists() && !state["terminated"].exists();
        const auto ended = isWaiting ? last : state["terminated"];
        info.restartCount = int(std::clamp<qint64>(status["restartCount"].integer().value_or(0), 0, 1'000'000));
        info.started = parseRfc3339((ended.exists() ? ended : state["running"])["startedAt"].text());
        info.exit = exitOf(ended);
        info.previousExit = isWaiting ? std::nullopt : exitOf(last);
    }
    return info;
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
    const bool isScheduler = component.source == Source::Scheduler;
    if (const auto runner = std::ranges::find_if(containers, runsKubeScheduler);
        isScheduler && runner != containers.end())
        own = *runner;
    for (const auto& container : containers) {
        if (container["name"].view() == component.program)
            own = container;
    }
    return {.port = {metadata["namespace"].text(), metadata["name"].text(), declaredPort(own, component.port),
                     component.port.usesTls, component.advice.ifPortIsClosed, component.advice.withoutWebSockets,
                     component.credentials == catalog::Credentials::IfVerified ? "kubernetes.default.svc" : ""},
            .node = pod["spec"]["nodeName"].text(),
            .hostNetwork = pod["spec"]["hostNetwork"].isTrue(),
            .isMirror = metadata["annotations"]["kubernetes.io/config.mirror"].exists(),
            .container = containerInfoOf(pod, own, component),
            .scheduler = isScheduler ? schedulerPodOf(pod, commandOf(own)) : SchedulerPod()};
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
