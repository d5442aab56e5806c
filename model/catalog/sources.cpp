#include "model/catalog/sources.h"

#include "model/catalog/components.h"

#include <array>
#include <set>

namespace leaseline::catalog {

namespace {

constexpr auto watched = SourceInfo::Kind::Watch;

constexpr auto sourceRows = std::to_array<SourceInfo>({
    {.source = Source::Leases, .id = "leases", .title = "Lease watch", .kind = watched, .countsEvents = true},
    {.source = Source::Pods, .id = "pods", .title = "Pod watch", .kind = watched, .countsEvents = true},
    {.source = Source::Nodes, .id = "nodes", .title = "Node watch", .kind = watched},
    {.source = Source::MetricsServer, .id = "metrics-server", .title = "metrics-server"},
    {.source = Source::ApiServer, .id = "api-server", .title = "API server"},
    {.source = Source::Recorder, .id = "recorder", .title = "Leaseline", .hasCoverage = false},
    // Autoscalers feed one finding, and no lane or figure.
    {.source = Source::Autoscalers,
     .id = "autoscalers",
     .title = "Autoscalers",
     .kind = watched,
     .hasCoverage = false,
     .reportsGaps = false},
    {.source = Source::Prometheus, .id = "prometheus", .title = "Prometheus", .hasCoverage = false},
});

std::vector<Source> listSources(bool onlyCovered)
{
    std::set<Source> sources;
    for (const auto& row : sourceRows) {
        if (row.hasCoverage || !onlyCovered)
            sources.insert(row.source);
    }
    for (const auto& component : components())
        sources.insert(component.source);
    return {sources.begin(), sources.end()};
}

} // namespace

const SourceInfo* infoOf(Source source)
{
    for (const auto& row : sourceRows) {
        if (row.source == source)
            return &row;
    }
    return nullptr;
}

std::span<const Source> allSources()
{
    static const auto sources = listSources(false);
    return sources;
}

std::span<const Source> coveredSources()
{
    static const auto sources = listSources(true);
    return sources;
}

bool reportsGaps(Source source)
{
    const auto* info = infoOf(source);
    return info == nullptr || info->reportsGaps;
}

} // namespace leaseline::catalog

QString leaseline::nameOf(Source source)
{
    static const auto names = [] {
        QStringList all;
        for (const auto each : catalog::allSources()) {
            const auto* info = catalog::infoOf(each);
            all << (info != nullptr ? info->id : catalog::component(each).id);
        }
        return all;
    }();
    return names.at(qsizetype(source));
}
