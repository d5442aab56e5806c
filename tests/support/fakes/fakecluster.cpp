#include "tests/support/fakes/fakecluster.h"

#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace leaseline::test {

namespace {

QByteArray compactJson(const QJsonObject& object)
{
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

/// It knows only the selector by which kubeadm's pods are found.
bool isSelected(const QJsonObject& object, const Call& call)
{
    const auto selector = call.query.queryItemValue("labelSelector", QUrl::FullyDecoded);
    return !selector.contains(QRegularExpression("^(component|k8s-app)="))
           || object["metadata"]["labels"][selector.section('=', 0, 0)].toString() == selector.section('=', 1);
}

} // namespace

FakeResource::FakeResource(FakeServer& server, const QString& path)
{
    server.on(path, [this](const Call& call) { call.isWatch() ? watch(call) : list(call); });
}

void FakeResource::put(QJsonObject object)
{
    const auto name = object.value("metadata")["name"].toString();
    const QString type = m_objects.contains(name) ? "MODIFIED" : "ADDED";
    m_objects[name] = object;
    record(type, std::move(object));
}

void FakeResource::remove(const QString& name)
{
    record("DELETED", m_objects.take(name));
}

void FakeResource::dropWatches()
{
    for (const auto& call : std::exchange(m_watches, {}))
        call.stream({});
}

void FakeResource::sendRaw(const QByteArray& bytes) const
{
    for (const auto& call : m_watches)
        call.stream(bytes);
}

bool FakeResource::wasAllRead() const
{
    // The kernel's table of sockets: local and remote address, state, and the bytes in each queue.
    const auto sockets = QString::fromLatin1(readFile("/proc/net/tcp"));
    return std::ranges::all_of(m_watches, [&](const Call& call) {
        const auto hexOf = [](quint16 port) { return QString("%1").arg(port, 4, 16, QChar('0')).toUpper(); };
        const auto ours = hexOf(call.socket->localPort());
        const auto theirs = hexOf(call.socket->peerPort());
        const QString empty = ":%1 \\w+:%2 01 0+:0+ ";
        return call.socket->bytesToWrite() == 0 && sockets.contains(QRegularExpression(empty.arg(ours, theirs)))
               && sockets.contains(QRegularExpression(empty.arg(theirs, ours)));
    });
}

void FakeResource::record(const QString& type, QJsonObject object)
{
    auto metadata = object["metadata"].toObject();
    metadata["resourceVersion"] = QString::number(m_history.size() + 2);
    object["metadata"] = metadata;
    m_history << compactJson({{"type", type}, {"object", object}}) + '\n';
    sendRaw(m_history.last());
}

void FakeResource::list(const Call& call)
{
    const auto first = call.query.queryItemValue("continue").toLongLong();
    const bool asksForVersion = call.query.queryItemValue("fieldSelector").startsWith("metadata.name");
    lists += first == 0 && !asksForVersion ? 1 : 0;
    QJsonArray items;
    for (const auto& object : m_objects.values().mid(first, asksForVersion ? 0 : pageSize)) {
        if (isSelected(object, call))
            items << object;
    }
    const QJsonObject metadata{
        {"resourceVersion", QString::number(m_history.size() + 1)},
        {"continue", first + pageSize < m_objects.size() ? QString::number(first + pageSize) : ""}};
    call.answer(200, compactJson({{"kind", "List"}, {"metadata", metadata}, {"items", items}}));
}

void FakeResource::watch(const Call& call)
{
    const auto version = call.query.queryItemValue("resourceVersion").toLongLong();
    call.beginStream();
    if (version < m_oldest) {
        call.stream(R"({"type":"ERROR","object":{"kind":"Status","code":410,"message":"too old resource version"}})"
                    "\n");
        call.stream({});
        return;
    }
    for (const auto& event : m_history.mid(version - 1))
        call.stream(event);
    m_watches << call;
    QTimer::singleShot(1000 * call.query.queryItemValue("timeoutSeconds").toInt(), this, [this, call] {
        if (m_watches.removeIf([&](const Call& open) { return open.time == call.time && open.socket == call.socket; })
            > 0)
            call.stream({});
    });
}

FakeCluster::FakeCluster()
{
    on("/version", 200, R"({"gitVersion":"v1.34.3"})");
    on("/readyz", 200, "ok");
    on("/metrics", 200, "apiserver_request_total 1\n");
    on(usagePath, 200, R"({"items":[{"metadata":{"name":"w-1"},"usage":{"cpu":"250m","memory":"1Gi"}}]})");
    nodes.put(fakeNode("w-1"));
}

void FakeCluster::lead(const QString& host, int leaseSeconds)
{
    const auto now = [] { return QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs); };
    const auto renew = [=, this, acquired = now()] {
        leases.put({{"metadata", QJsonObject{{"name", "kube-scheduler"}, {"namespace", "kube-system"}}},
                    {"spec", QJsonObject{{"holderIdentity", host + "_5f0c1d2e-0000-4000-8000-000000000001"},
                                         {"leaseDurationSeconds", leaseSeconds},
                                         {"acquireTime", acquired},
                                         {"renewTime", now()}}}});
    };
    m_renewals.disconnect();
    connect(&m_renewals, &QTimer::timeout, renew);
    m_renewals.start(300);
    renew();
}

void FakeCluster::startPod(const QString& name)
{
    auto pod = fakePod(name);
    pod["spec"] = QJsonObject{{"nodeName", "w-1"}};
    pods.put(pod);
    pods.remove(name);
}

QByteArray FakeCluster::kubeconfig(const QByteArray& user, const QByteArray& cluster) const
{
    return "current-context: fake\ncontexts: [{name: fake, context: {cluster: c, user: u}}]\n"
           "clusters: [{name: c, cluster: {server: '"
           + url().toUtf8() + "', " + cluster + "}}]\nusers: [{name: u, user: {" + user + "}}]\n";
}

kube::ClusterAccess FakeCluster::access(const QByteArray& user, const QByteArray& cluster) const
{
    const QTemporaryDir folder;
    const auto access = kube::loadAccess(writeFile(folder.filePath("config"), kubeconfig(user, cluster)));
    if (!access)
        qFatal("%s", qPrintable(access.error().message));
    return *access;
}

QJsonObject fakeNode(const QString& name)
{
    const QJsonArray conditions{QJsonObject{{"type", "Ready"}, {"status", "True"}}};
    return {{"metadata", QJsonObject{{"name", name}}},
            {"status",
             QJsonObject{{"conditions", conditions}, {"allocatable", QJsonObject{{"cpu", "2"}, {"memory", "4Gi"}}}}}};
}

QJsonObject fakePod(const QString& name)
{
    return {{"metadata", QJsonObject{{"name", name}, {"uid", name}}}};
}

QByteArray fakeScrape(int attempts, bool leads)
{
    return QString("process_start_time_seconds 1000\nleader_election_master_status{name=\"kube-scheduler\"} %2\n"
                   "scheduler_pending_pods{queue=\"active\"} 3\n"
                   "scheduler_scheduling_attempt_duration_seconds_bucket{result=\"scheduled\",le=\"0.01\"} %1\n"
                   "scheduler_scheduling_attempt_duration_seconds_bucket{result=\"scheduled\",le=\"+Inf\"} %1\n")
        .arg(attempts)
        .arg(leads ? 1 : 0)
        .toUtf8();
}

} // namespace leaseline::test
