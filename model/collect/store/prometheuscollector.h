#pragma once

#include "model/collect/store/livereader.h"

namespace leaseline::collect {

/// Reads each component that a live run wants from Prometheus.
class PrometheusCollector {
public:
    PrometheusCollector(const Context& context, const LiveReader::UseOwnRoutes& useOwnRoutes);

    /// Takes every fact that is observed at the present time. See `LiveReader::noteOwnRoute`.
    void noteOwnRoute(Fact& fact);

private:
    std::map<Source, LiveReader> m_readers;
};

} // namespace leaseline::collect
