#pragma once

#include "model/collect/store/import.h"
#include "model/collect/store/leadership.h"
#include "model/collect/store/windowreader.h"

namespace leaseline::collect {

inline constexpr Duration importAnswerTime = 30s;

/// One component's share of an import.
struct ComponentImport {
    ComponentImport(const catalog::Component& row, const ImportRequest& request, RunClock& clock,
                    kube::Credentials& cluster, const prometheus::Reader* first)
        : component(row)
        , store(request.address, clock, &cluster, importAnswerTime)
        , reader(store, row, request.metricRequests, first)
    {
    }

    Duration windowLength()
    {
        constexpr int scrapesPerWindow = 120;
        // Looking for a component that is not there takes one small query.
        const bool isAbsent = component.mayBeHidden && reader.jobs().names.isEmpty();
        return isAbsent ? 1h : scrapesPerWindow * reader.scrapes().interval().value_or(2s);
    }

    const catalog::Component& component;
    prometheus::Store store;
    prometheus::Reader reader;
    std::optional<WindowReader> windows;
    /// Every replica that it has had.
    std::set<QString> replicas;
    /// Set if its leader is inferred from its replicas' gauges.
    std::optional<prometheus::ClaimedLease> claims;
    /// Why a window was last given up.
    std::optional<kube::Failure> failure;
};

} // namespace leaseline::collect
