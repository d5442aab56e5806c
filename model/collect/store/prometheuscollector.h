#pragma once

#include "model/collect/common/context.h"
#include "model/collect/common/pacer.h"
#include "model/collect/store/scrapes/reader.h"

namespace leaseline::collect {

/// Reads the schedulers' scrapes from Prometheus during a live run, and gives each the time at which Prometheus made
/// it.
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
    /// The time on the store's clock at the start of the run, and when we last asked the store for its time.
    WallTime m_origin;
    std::optional<Instant> m_timedAt;
    std::optional<Instant> m_readUntil;
    bool m_isFailing = false;
};

} // namespace leaseline::collect
