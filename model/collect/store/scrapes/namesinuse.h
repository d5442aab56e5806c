#pragma once

#include "model/collect/store/client/store.h"
#include "model/collect/store/scrapes/componentseries.h"

namespace leaseline::prometheus {

/// Which of each metric's names to ask a store for, for one process. A metric may have had several names, and a process
/// may serve more than one: an API server has three histograms of its calls, with thousands of series each. Only the
/// first that the store has is used, so the others need not be fetched.
class NamesInUse {
public:
    explicit NamesInUse(const ComponentSeries& series)
        : m_series(&series)
    {
    }

    /// Asks for a few series under each name of the metrics that have several. Its names are empty if none has.
    Selection probe() const;
    /// Takes the process's series from the answer to a probe, or to a query for `toAskFor`.
    void learn(const std::vector<const TimeSeries*>& series);
    /// The series' names: those under the name in use, or under every name of a metric that has not shown yet.
    QStringList toAskFor() const;

private:
    const ComponentSeries* m_series;
    std::map<const catalog::Metric*, std::string_view> m_inUse;
};

} // namespace leaseline::prometheus
