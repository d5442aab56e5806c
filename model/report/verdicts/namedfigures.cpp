#include "model/report/verdicts/namedfigures.h"

#include "model/catalog/components.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

ComparedFigure comparedAsItsUnitSays(const QString& key, const QString& path, const QString& title, FigureUnit unit)
{
    using enum FigureUnit;
    static const std::map<FigureUnit, double> jitters{{Count, 5},      {Seconds, 0.002}, {PodsASecond, 0.5},
                                                      {Bytes, 0x1p20}, {Share, 0.005},   {Cores, 0.02}};
    return {key,
            path,
            title,
            unit,
            unit == PodsASecond || unit == Share ? Better::Higher : Better::Lower,
            jitters.at(unit)};
}

ComparedFigure comparedHighestOf(const FailoverFigure& row)
{
    const QString key = row.key;
    auto figure =
        comparedAsItsUnitSays(key, QString("max(leadershipChanges.%1)").arg(key), row.titleOfHighest, row.unit);
    figure.isOfFailovers = true;
    figure.needsAFailover = !row.isZeroWithoutFailover;
    if (row.unit == FigureUnit::Bytes)
        figure.better = Better::Neither;
    else // A standby tries to take the Lease every 2 s, so chance decides that much of a takeover.
        figure.jitter = key == u"firstBindSeconds" ? 0.1 : 2;
    return figure;
}

} // namespace

const std::vector<ComparedFigure>& comparedFigures()
{
    static const auto figures = [] {
        std::vector<ComparedFigure> all{{.key = "failovers",
                                         .path = "count(leadershipChanges)",
                                         .title = "Scheduler failovers",
                                         .isOfFailovers = true}};
        for (const auto& row : allFailoverFigures()) {
            if (row.titleOfHighest != nullptr)
                all.push_back(comparedHighestOf(row));
        }
        for (const auto& row : allFigures()) {
            if (row.comparedAs == nullptr)
                continue;
            all.push_back(comparedAsItsUnitSays(row.comparedAs, row.path, row.title, row.unit));
            if (row.isOfLoad)
                all.back().better = Better::Neither;
        }
        for (const auto& component : catalog::components()) {
            const auto key = QString(component.id).replace("-s", "S").replace("-m", "M");
            const auto path = QString("max(components[component=%1].%2)").arg(component.id);
            const auto name = component.source == Source::Etcd ? QString("etcd") : capitalised(component.noun);
            all.push_back(comparedAsItsUnitSays(key + "CpuCores", path.arg("cpuCores.mean"),
                                                name + " cores, mean of the busiest", FigureUnit::Cores));
            all.push_back(comparedAsItsUnitSays(key + "MemoryBytes", path.arg("memoryBytes.max"),
                                                name + " memory, peak", FigureUnit::Bytes));
        }
        all.push_back({"etcdLeaderChanges", "count(etcd.leaderChanges)", "Changes of etcd's leader"});
        all.push_back({"bottlenecks", "count(bottlenecks)", "Bottlenecks"});
        all.push_back({"incidents", "count(incidents)", "Incidents"});
        all.push_back({"findings", "count(findings)", "Findings"});
        all.push_back(comparedAsItsUnitSays("schedulerCoverage", "coverage.scheduler",
                                            "Coverage of the leader's metrics", FigureUnit::Share));
        all.push_back(
            comparedAsItsUnitSays("podCoverage", "coverage.pods", "Coverage of the pod watch", FigureUnit::Share));
        return all;
    }();
    return figures;
}

std::optional<std::pair<QString, FigureUnit>> titleAndUnitOf(const QString& path)
{
    // In a requirement it counts those of every Lease.
    if (path == u"count(leadershipChanges)")
        return {{"Changes of leader", FigureUnit::Count}};
    if (const auto* row = findFigure(path))
        return {{row->title, row->unit}};
    const auto found = std::ranges::find(comparedFigures(), path, &ComparedFigure::path);
    return found != comparedFigures().end() ? std::optional(std::pair(found->title, found->unit)) : std::nullopt;
}

} // namespace leaseline::report
