#pragma once

#include "model/collect/common/context.h"
#include "model/collect/common/pacer.h"
#include "model/collect/store/scrapes/reader.h"

namespace leaseline::collect {

/// Takes the schedulers' scrapes from a store, and observes each at the time when the store made it.
class PrometheusCollector {
public:
    explicit PrometheusCollector(const Context& context);

private:
    void attempt();
    void askTime();
    void read();
    void take(prometheus::Reader::Batch batch, Instant until);
    void fail(kube::Failure failure);

    const Context& m_context;
    prometheus::Store m_store;
    prometheus::Reader m_reader{m_store};
    Pacer m_pacer;
    /// What the store's clock read at the run's start, and when we last asked.
    WallTime m_origin;
    std::optional<Instant> m_timedAt;
    std::optional<Instant> m_readUntil;
    bool m_isFailing = false;
};

} // namespace leaseline::collect
