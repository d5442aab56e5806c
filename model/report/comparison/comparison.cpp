#include "model/report/comparison/comparison.h"

#include "model/base/text.h"

#include <QDir>
#include <QFileInfo>

namespace leaseline::report {

using namespace analysis;

namespace {

bool mayHaveHeldCreationBack(const Summary& summary)
{
    using enum Bottleneck::Kind;
    return std::ranges::any_of(summary.incidents, [](const Incident& each) { return each.disruption.has_value(); })
           || std::ranges::any_of(summary.bottlenecks, [](const Bottleneck& each) {
                  return each.kind == ControllerClientLimit || each.kind == ApiFairness || each.kind == AdmissionWebhook
                         || each.kind == EtcdDisk;
              });
}

} // namespace

std::optional<Instant> Comparison::Run::firstFailover() const
{
    for (const auto& change : timeline->leadership.changes) {
        if (isSchedulerLease(change.lease) && range.contains(change.at))
            return change.at;
    }
    return std::nullopt;
}

Comparison::Comparison(std::vector<Run> runs, size_t baselineRuns)
    : m_runs(std::move(runs))
    , m_baselineRuns(baselineRuns)
{
    Q_ASSERT(baselineRuns > 0 && baselineRuns < m_runs.size());
    for (const auto& run : m_runs)
        m_measured.push_back(measure(run));
}

Comparison::Measured Comparison::measure(const Run& run)
{
    const auto& timeline = *run.timeline;
    auto summary = summarize(timeline, run.range);
    Measured measured{summary, Setup(summary, timeline)};

    // The other Leases' changes have no recovery figures, and would make the scheduler's unknown.
    std::erase_if(summary.failovers, [](const Failover& each) { return !isSchedulerLease(each.change.lease); });
    const auto json = toProvedJson(summary, timeline);
    const auto* lease = timeline.schedulerLease();
    for (const auto& figure : comparedFigures()) {
        const auto path = *FigurePath::parse(figure.path);
        auto value = (figure.isOfFailovers && lease != nullptr ? path.ofLease(lease->name) : path)
                         .valueIn(json, summary, timeline);
        const bool lacksFailover = figure.needsAFailover && summary.failovers.empty();
        const bool hadNone = lacksFailover && value.proof.isExact();
        // The highest of no items is 0, which is no measurement.
        if (lacksFailover || (figure.path.contains(u"components[") && value.isLowerBound() && value.value == 0))
            value = {{}, Measure().proof};
        measured.values.push_back(hadNone ? std::nullopt : std::optional(value));
    }
    return measured;
}

QStringList Comparison::namesOf(const QStringList& paths)
{
    QStringList names;
    for (const bool withFolder : {false, true}) {
        names.clear();
        for (const auto& path : paths) {
            const QFileInfo file(path);
            names << plainLine((withFolder ? file.absoluteDir().dirName() + '/' : QString()) + file.completeBaseName());
        }
        if (QStringList(names).removeDuplicates() == 0)
            return names;
    }
    if (names.size() == 2)
        return {"first", "second"};
    const auto withFolders = names;
    for (qsizetype index = 0; index < names.size(); ++index) {
        const auto bare = withFolders[index].section('/', 1);
        names[index] =
            withFolders.filter(bare).size() > 1 ? QString("%1 (%2)").arg(bare, QString::number(index + 1)) : bare;
    }
    return names;
}

QString Comparison::baselineName() const
{
    return m_baselineRuns == 1 ? m_runs.front().name : QString("baseline of %1").arg(m_baselineRuns);
}

QString Comparison::title() const
{
    QStringList names;
    for (const auto& run : std::span(m_runs).subspan(m_baselineRuns))
        names << run.name;
    return listSome(names) + " against " + (m_baselineRuns > 1 ? "a " + baselineName() + " runs" : baselineName());
}

std::vector<Difference> Comparison::allDifferencesOf(size_t run) const
{
    std::vector<Difference> all;
    const bool hasOtherLoad = changesOf(run).hasOtherLoad && !mayHaveHeldCreationBack(summaryOf(run))
                              && std::ranges::none_of(std::span(m_measured).first(m_baselineRuns),
                                                      mayHaveHeldCreationBack, &Measured::summary);
    for (auto figure : comparedFigures()) {
        // A cluster that keeps up binds as many pods as it is given.
        if (hasOtherLoad && figure.unit == FigureUnit::PodsASecond)
            figure.better = Better::Neither;
        std::vector<FigureValue> baseline;
        for (const auto& each : std::span(m_measured).first(m_baselineRuns)) {
            if (const auto& value = each.values.at(all.size()))
                baseline.push_back(*value);
        }
        all.emplace_back(figure, baseline, m_measured.at(run).values.at(all.size()));
    }
    return all;
}

std::vector<Difference> Comparison::differencesOf(size_t run) const
{
    auto all = allDifferencesOf(run);
    std::erase_if(all, [](const Difference& each) { return !each.hasAnyValue(); });
    return all;
}

Setup::Changes Comparison::changesOf(size_t run) const
{
    std::vector<const Setup*> baseline;
    for (const auto& each : std::span(m_measured).first(m_baselineRuns))
        baseline.push_back(&each.setup);
    return m_measured.at(run).setup.changesFrom(baseline);
}

Verdict Comparison::judge(const Requirement& requirement, size_t run) const
{
    std::vector<FigureValue> baseline;
    for (size_t index = 0; index < m_baselineRuns; ++index)
        baseline.push_back(requirement.figure().valueIn(summaryOf(index), *m_runs[index].timeline));
    return requirement.judge(summaryOf(run), *m_runs.at(run).timeline, medianOf(baseline));
}

} // namespace leaseline::report
