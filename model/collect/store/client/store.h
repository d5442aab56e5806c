#pragma once

#include "model/collect/store/client/address.h"
#include "model/collect/store/client/answer.h"
#include "model/kube/http/channel.h"

namespace leaseline::prometheus {

/// The raw samples of some metrics.
struct Selection {
    QStringList names;
    /// Further label matchers, each with a comma before it.
    QString matchers;
    /// Reaches back from the query's time.
    Duration length = 0s;
    /// Is added to the store's time limit, for an answer that is known to be large.
    Duration extraTime = 0s;
};

/// `{MATCHERS}[LENGTH]`.
QString rangeOf(const QString& matchers, Duration length);

/// Sends instant queries to a store, one at a time. If the store refuses a form of query, it uses a simpler one from
/// then on.
class Store {
public:
    using Answered = std::function<void(const Result<Answer, kube::Failure>&)>;

    /// Only a service needs the cluster's credentials.
    Store(Address address, RunClock& clock, kube::Credentials* cluster, Duration timeLimit);

    const Address& address() const { return m_address; }
    /// Without a time, the query is evaluated at the store's present time.
    void query(const QString& expression, std::optional<WallTime> time, Answered answered, Duration extraTime = 0s);
    /// Takes one query, or one for each name where the store refuses a regular expression for names.
    void select(const Selection& selection, WallTime time, Answered answered);
    /// The names of the metrics that match in that time. Like the next, it gives nothing if the store won't tell.
    void names(const QString& matchers, WallTime from, WallTime to, std::function<void(QStringList)> answered);
    /// The word in the metric's `# TYPE` line.
    void typeOf(const QString& name, std::function<void(QString)> answered);
    /// Drops the query in flight.
    void reset() { m_channel.reset(); }

private:
    void send(const QString& target, Duration extraTime, Answered answered);
    void lookUp(const QString& target, std::function<void(const kube::Json& data)> answered);
    void selectByExactNames(Selection rest, WallTime time, std::shared_ptr<Answer> gathered, Answered answered);

    Address m_address;
    Duration m_timeLimit;
    kube::Credentials m_own;
    kube::Channel m_channel;
    kube::JsonParser m_parser;
    // Each is unknown until the store has answered such a query.
    std::optional<bool> m_takesExtraParameters;
    std::optional<bool> m_takesNamePatterns;
};

} // namespace leaseline::prometheus
