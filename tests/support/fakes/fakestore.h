#pragma once

#include "model/base/times.h"
#include "tests/support/fakes/fakeserver.h"

#include <QJsonObject>

namespace leaseline::test {

/// A store with a past, which a real Prometheus can't be given. It knows as much PromQL as Leaseline asks in.
class FakeStore : public FakeServer {
public:
    using Labels = QMap<QString, QString>;

    /// Whose habits it has.
    enum class Product {
        Prometheus,
        /// Merges the series of a pair of stores one by one, unless the query has `dedup=false`.
        Thanos,
        /// Refuses unknown parameters, and any but an exact match on a metric's name.
        Google,
        /// Refuses the latter too, with 501.
        Azure,
    };
    /// Of a native histogram.
    struct Bucket {
        double lower = 0;
        double upper = 0;
        int count = 0;
    };

    explicit FakeStore(const QString& prefix = {});

    void add(const QString& name, Labels labels, WallTime time, double value);
    void addNative(const QString& name, Labels labels, WallTime time, const std::vector<Bucket>& buckets);
    /// Removes the samples of the metrics that the pattern matches whole, from one time up to another.
    void drop(const QString& namePattern, WallTime from = {}, WallTime to = WallTime::max());
    /// One good scrape of a scheduler that has made so many attempts, and has 7 pods that fit nowhere. A label
    /// `profile` goes only to the series of attempts.
    void scrape(const Labels& target, WallTime time, bool leads, int attempts, double startTime = 1e9);
    /// One good scrape of an API server that has had so many requests to create a pod, half of them as dry runs. Its
    /// three histograms of those have only the buckets that kube-prometheus-stack keeps.
    void scrapeApiServer(const Labels& target, WallTime time, int requests, double startTime = 1e9);
    /// A leader's queue `deployment` holds 4 items.
    void scrapeControllerManager(const Labels& target, WallTime time, bool leads, double startTime = 1e9);
    void scrapeEtcd(const Labels& target, WallTime time, int pendingProposals, double startTime = 1e9);
    /// What any Go program serves.
    void scrapeProcess(const Labels& target, WallTime time, double startTime = 1e9);
    /// The labels that kube-prometheus-stack gives a scheduler.
    static Labels targetOn(const QString& host, const Labels& more = {});
    void answer(const Call& call);

    Product product = Product::Prometheus;
    /// Goes into every answer.
    QJsonObject extra;
    Duration clockAhead = 0s;
    /// The size of the largest answer so far.
    qsizetype mostBytes = 0;

private:
    /// Each value is as the API gives it: a string, or an object for a native histogram.
    using Series = std::map<std::map<QString, QString>, std::map<WallTime, QJsonValue>>;

    /// A label of the series that the target has too is renamed, as Prometheus does.
    void addScraped(const Labels& target, const QString& name, const Labels& own, WallTime time, double value);
    bool refuses(const Call& call, const QString& query) const;
    Series select(const QString& matchers, WallTime after, WallTime until) const;
    static Series deduplicated(const Series& all);

    Series m_series;
};

QString queryOf(const Call& call);

} // namespace leaseline::test
