#pragma once

#include "model/collect/common/context.h"
#include "model/collect/store/client/store.h"
#include "model/kube/http/channel.h"

namespace leaseline::collect {

/// Looks once for a Prometheus among the cluster's services. Each candidate gets a small query, so that we don't
/// suggest one that can't be read.
class PrometheusSearch {
public:
    explicit PrometheusSearch(const Context& context);

private:
    void list(const QString& path, bool isLastTry);
    void findOpenShiftsRoute();
    void tryNextCandidate();
    void endWithoutService(const QString& detail, const QString& nextStep);

    const Context& m_context;
    kube::Channel m_channel;
    /// Each `NAMESPACE/SERVICE:PORT[/PREFIX]`, the likeliest first.
    QStringList m_candidates;
    /// One for each candidate that has been tried. A store must outlive its own callback.
    std::vector<std::unique_ptr<prometheus::Store>> m_stores;
    /// Why the likeliest candidate can't be used.
    std::optional<kube::Failure> m_firstFailure;
};

} // namespace leaseline::collect
