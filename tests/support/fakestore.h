#pragma once

#include "model/base/times.h"
#include "tests/support/fakeserver.h"

#include <QJsonObject>

namespace leaseline::test {

/// A store with a past, which a real Prometheus can't be given. It knows as much PromQL as Leaseline asks in.
class FakeStore : public FakeServer {
public:
    using Labels = QMap<QString, QString>;

    explicit FakeStore(const QString& prefix = {});

    void add(const QString& name, Labels labels, WallTime time, double value);
    /// One good scrape of a scheduler that has made so many attempts, and has 7 pods that fit nowhere.
    void scrape(const Labels& target, WallTime time, bool leads, int attempts, double startTime = 1e9);
    /// The labels that kube-prometheus-stack gives.
    static Labels targetOn(const QString& host, const Labels& more = {});
    void answer(const Call& call);

    /// Goes into every answer.
    QJsonObject extra;
    Duration clockAhead = 0s;

private:
    std::map<std::map<QString, QString>, std::map<WallTime, double>> m_series;
};

} // namespace leaseline::test
