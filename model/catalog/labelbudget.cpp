#include "model/catalog/labelbudget.h"

#include <algorithm>
#include <set>

namespace leaseline::catalog {

bool isBuiltInGroup(std::string_view group)
{
    // The ending proves nothing: gateway.networking.k8s.io and snapshot.storage.k8s.io are custom resources.
    static const std::set<std::string_view> groups{"admissionregistration.k8s.io",
                                                   "apiextensions.k8s.io",
                                                   "apiregistration.k8s.io",
                                                   "authentication.k8s.io",
                                                   "authorization.k8s.io",
                                                   "certificates.k8s.io",
                                                   "coordination.k8s.io",
                                                   "discovery.k8s.io",
                                                   "events.k8s.io",
                                                   "flowcontrol.apiserver.k8s.io",
                                                   "internal.apiserver.k8s.io",
                                                   "networking.k8s.io",
                                                   "node.k8s.io",
                                                   "rbac.authorization.k8s.io",
                                                   "resource.k8s.io",
                                                   "scheduling.k8s.io",
                                                   "storage.k8s.io",
                                                   "storagemigration.k8s.io"};
    // A custom resource's group must have a dot.
    return (group.find('.') == std::string_view::npos && group != otherValues) || groups.contains(group);
}

const LabelBudget& apiResourceBudget()
{
    // Kubernetes has about 80 resources of its own.
    static const LabelBudget budget{
        {"group", "resource"},
        50,
        [](const metrics::SeriesKey& key) { return isBuiltInGroup(metrics::viewOf(key.label("group"))); },
        200};
    return budget;
}

const LabelBudget& webhookBudget()
{
    static const LabelBudget budget{{"name"}, 100};
    return budget;
}

bool Admissions::admit(const LabelBudget& budget, metrics::SeriesKey& key)
{
    const auto isLimited = [&](const metrics::Label& label) {
        return std::ranges::find(budget.labels, metrics::viewOf(label.name)) != budget.labels.end();
    };
    quint64 values = 0;
    for (const auto& label : key.labels) {
        // An empty label and an absent one are the same, and a Prometheus drops the empty ones.
        if (isLimited(label) && !label.value.isEmpty())
            values += metrics::hashOfLabel(metrics::viewOf(label.name), metrics::viewOf(label.value));
    }
    const bool isReserved = budget.isReserved != nullptr && budget.isReserved(key);
    auto& admitted = m_admitted[{&budget, isReserved}];
    if (admitted.size() < (isReserved ? budget.reservedLimit : budget.limit))
        admitted.insert(values);
    if (admitted.contains(values))
        return true;
    for (auto& label : key.labels) {
        if (isLimited(label))
            label.value = otherValues;
    }
    return false;
}

} // namespace leaseline::catalog
