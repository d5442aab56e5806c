#pragma once

#include "model/catalog/sources.h"
#include "model/timeline/findings.h"

#include <array>

namespace leaseline::report {

/// The sets of lanes that the window and `--view` offer.
enum class View { Overview, Scheduling, ApiServer, Etcd, Controllers, Processes, Nodes };

struct ViewName {
    View view;
    /// Scripts and stored settings rely on these.
    const char* id;
    const char* title;
};

inline constexpr auto views = std::to_array<ViewName>({
    {View::Overview, "overview", "Overview"},
    {View::Scheduling, "scheduling", "Scheduling"},
    {View::ApiServer, "api-server", "API server"},
    {View::Etcd, "etcd", "etcd"},
    {View::Controllers, "controllers", "Controllers"},
    {View::Processes, "processes", "Processes"},
    {View::Nodes, "nodes", "Nodes"},
});

// The view that holds the evidence of each.
View viewOf(Source source);
View viewOf(const Finding& finding);
View viewOfLease(const QString& lease);

} // namespace leaseline::report
