#pragma once

#include "model/kube/config/kubeconfig.h"
#include "tests/support/fakes/fakeserver.h"

#include <QJsonObject>
#include <QTimer>

namespace leaseline::test {

/// A collection that can be listed and watched, with a history to resume from.
class FakeResource : public QObject {
public:
    FakeResource(FakeServer& server, const QString& path);

    void put(QJsonObject object);
    void remove(const QString& name);

    /// Ends the open watches cleanly, as the API server does in a burst.
    void dropWatches();
    /// Whether the clients have taken every byte of their watches from the kernel. Only on Linux.
    bool wasAllRead() const;
    /// The open watches stay open and say nothing more. New ones work.
    void silenceWatches() { m_watches.clear(); }
    /// No watch can resume from before now.
    void compact() { m_oldest = std::ssize(m_history) + 1; }
    void sendRaw(const QByteArray& bytes) const;

    qsizetype pageSize = 500;
    int lists = 0;

private:
    void list(const Call& call);
    void watch(const Call& call);
    void record(const QString& type, QJsonObject object);

    QMap<QString, QJsonObject> m_objects;
    /// Event number n has version n + 2.
    QList<QByteArray> m_history;
    qsizetype m_oldest = 0;
    QList<Call> m_watches;
};

/// An API server that is healthy and has no scheduler pods, until a test changes that.
class FakeCluster : public FakeServer {
public:
    static constexpr const char* leasesPath = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases";
    static constexpr const char* usagePath = "/apis/metrics.k8s.io/v1beta1/nodes";

    FakeCluster();

    FakeResource leases{*this, leasesPath};
    FakeResource nodes{*this, "/api/v1/nodes"};
    FakeResource pods{*this, "/api/v1/pods"};
    FakeResource systemPods{*this, "/api/v1/namespaces/kube-system/pods"};

    /// The host takes the scheduler's Lease, and renews it several times a second.
    void lead(const QString& host, int leaseSeconds = 15);

    /// Gives a pod a node, and lets it run at once.
    void startPod(const QString& name);
    /// `user` and `cluster` are the insides of YAML flow mappings.
    QByteArray kubeconfig(const QByteArray& user = {}, const QByteArray& cluster = {}) const;
    kube::ClusterAccess access(const QByteArray& user = {}, const QByteArray& cluster = {}) const;

private:
    QTimer m_renewals;
};

QJsonObject fakeNode(const QString& name);
QJsonObject fakePod(const QString& name);
QByteArray fakeScrape(int attempts, bool leads = true);

} // namespace leaseline::test
