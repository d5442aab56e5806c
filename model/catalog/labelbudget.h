#pragma once

#include "model/metrics/scrape.h"

#include <map>
#include <unordered_set>

namespace leaseline::catalog {

/// The value that stands for all the label values which a budget had no room for.
inline constexpr auto otherValues = "(others)";

/// Limits how many values of some labels are kept apart, where a cluster can have any number. Rows that share a budget
/// keep the same values apart.
struct LabelBudget {
    std::vector<std::string_view> labels;
    /// Counts the combinations of their values.
    size_t limit = 0;
    /// Series that pass this have room of their own, so that the others can't crowd them out.
    bool (*isReserved)(const metrics::SeriesKey&) = nullptr;
    size_t reservedLimit = 0;
};

/// For the labels `group` and `resource`. Kubernetes' own resources have room of their own.
const LabelBudget& apiResourceBudget();
/// For the label `name`.
const LabelBudget& webhookBudget();

/// Whether kube-apiserver itself defines that API group. The others are those of custom and aggregated resources.
bool isBuiltInGroup(std::string_view group);

/// Which label values have been given room in a run. The first to come get it, and keep it. If a series could move into
/// or out of `(others)`, its whole count would look like an increase.
class Admissions {
public:
    /// Gives whether the key's values have room. If not, they are replaced by `(others)`.
    bool admit(const LabelBudget& budget, metrics::SeriesKey& key);

private:
    /// The hashes of the values, for each budget and for whether they are in its reserved room.
    std::map<std::pair<const LabelBudget*, bool>, std::unordered_set<quint64>> m_admitted;
};

} // namespace leaseline::catalog
