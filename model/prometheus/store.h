#pragma once

#include "model/kube/channel.h"
#include "model/prometheus/address.h"
#include "model/prometheus/answer.h"

namespace leaseline::prometheus {

/// Sends instant queries to a store, one at a time.
class Store {
public:
    using Answered = std::function<void(const Result<Answer, kube::Failure>&)>;

    /// Only a service needs the cluster's credentials.
    Store(Address address, RunClock& clock, kube::Credentials* cluster, Duration timeLimit);

    const Address& address() const { return m_address; }
    /// Without a time, the store takes its own present.
    void query(const QString& expression, std::optional<WallTime> time, Answered answered);
    /// Drops the query in flight.
    void reset() { m_channel.reset(); }

private:
    kube::Failure explain(kube::Failure failure) const;

    Address m_address;
    Duration m_timeLimit;
    kube::Credentials m_own;
    kube::Channel m_channel;
    kube::JsonParser m_parser;
};

} // namespace leaseline::prometheus
