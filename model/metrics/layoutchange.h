#pragma once

#include "model/metrics/scrape.h"

#include <optional>

namespace leaseline::metrics {

/// The key with its bucket's bound in one spelling. `1` and `1.0` are the same bound, and a gateway or Prometheus may
/// change one into the other.
SeriesKey withCanonicalBound(SeriesKey key);

/// How the series of two layouts correspond. It is quick to work out if series were only added, as is usual.
struct LayoutChange {
    LayoutChange(const Layout& before, const Layout& after);

    /// For each series of the later layout, its position in the earlier one.
    std::vector<std::optional<quint32>> earlierPositions;
    /// The positions in the earlier layout of the series that the later one lacks.
    std::vector<quint32> removed;
};

} // namespace leaseline::metrics
