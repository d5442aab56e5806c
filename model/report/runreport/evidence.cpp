#include "model/base/text.h"
#include "model/report/runreport/sections.h"
#include "model/report/status/tiles.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

constexpr size_t mostPhasesListed = 12;
constexpr size_t mostIncidentsTold = 3;
constexpr size_t mostIncidentsListed = 8;
constexpr size_t mostStepsTold = 9;
constexpr size_t mostFindingsTold = 3;
constexpr size_t mostDifferencesListed = 8;
constexpr size_t mostGapsTold = 4;

Document::Paragraph aside(const QString& text)
{
    return {text, true};
}

QString briefly(const Measure& measure, FigureUnit unit)
{
    return measure.value ? formatMeasure(measure, unit) : "–";
}

/// If there are too many, the findings go first, since they only follow from the rest.
std::vector<Document::Step> stepsOf(const Happening& incident)
{
    auto steps = incident.steps;
    std::erase_if(steps, [](const StoryStep& step) { return step.isOfGaps; });
    const size_t all = steps.size();
    for (auto step = steps.end(); steps.size() > mostStepsTold && step != steps.begin() + 1;) {
        if ((--step)->isFinding)
            step = steps.erase(step);
    }
    steps.resize(std::min(steps.size(), mostStepsTold));
    std::vector<Document::Step> told;
    for (const auto& step : steps)
        told.push_back({step.lead, step.text, step.detail});
    if (all > steps.size())
        told.push_back({{}, {}, "and " + counted(qint64(all - steps.size()), "more step")});
    return told;
}

bool isInAnIncident(const Finding& finding, const Summary& summary)
{
    return std::ranges::any_of(summary.incidents, [&](const Incident& incident) {
        return std::ranges::any_of(incident.steps, [&](const IncidentStep& step) {
            const auto* other = std::get_if<Finding>(&step.what);
            return other != nullptr && other->span.from == finding.span.from && other->id == finding.id;
        });
    });
}

/// When it began, and what its title and its first step leave unsaid.
QString introductionOf(const Happening& incident, const Timeline& timeline)
{
    const auto& message = incident.text.message;
    return QStringList{"At " + formatMoment(timeline, incident.span.from) + '.',
                       message.endsWith(incident.steps.front().text + '.', Qt::CaseInsensitive) ? QString() : message,
                       message.contains(incident.sight) ? QString() : incident.sight}
        .join(' ')
        .simplified();
}

QString nameInSentence(const Target& target)
{
    return target.scrapedComponent() != nullptr && target != Target::whole(target.source)
               ? "the " + titleOfReplica(target.source, target.name)
               : titleOf(target);
}

QStringList componentRow(const catalog::Component& component, const std::vector<const ReplicaFigures*>& replicas)
{
    QStringList versions;
    std::optional<double> cpu;
    std::optional<double> memory;
    double coverage = 0;
    qsizetype restarts = 0;
    Proof ofRestarts;
    for (const auto* each : replicas) {
        if (!each->version.isEmpty() && !versions.contains(each->version))
            versions << each->version;
        cpu = std::max(cpu, each->cpuMax.value);
        memory = std::max(memory, each->memoryMax.value);
        coverage += each->coverage;
        restarts += std::ssize(each->restarts);
        ofRestarts &= each->restartsProof;
    }
    const auto& other = replicas.front()->otherScheduler;
    return {!other.isEmpty()                   ? other
            : component.source == Source::Etcd ? "etcd"
                                               : capitalised(component.noun),
            versions.isEmpty() ? "–" : listSome(versions, 2),
            QString::number(replicas.size()),
            cpu ? formatValue(*cpu, FigureUnit::Cores) + " cores" : "–",
            memory ? formatBytes(*memory) : "–",
            QString::number(restarts) + (ofRestarts.isExact() ? "" : " seen"),
            formatCoverage(coverage / double(replicas.size()))};
}

/// A sentence for each target and cause, the longest first.
QStringList describeGaps(const std::vector<Gap>& gaps, const Timeline& timeline, Span range)
{
    struct Group {
        const Gap* first = nullptr;
        qint64 count = 0;
        Duration length = 0s;
    };
    std::map<std::pair<Target, GapCause>, Group> groups;
    for (const auto& gap : gaps) {
        auto& group = groups.try_emplace({gap.target, gap.cause}, Group{&gap}).first->second;
        ++group.count;
        group.length += gap.span.overlap(range);
    }
    std::vector<Group> sorted;
    for (const auto& [key, group] : groups)
        sorted.push_back(group);
    std::ranges::stable_sort(sorted, std::greater(), &Group::length);
    QStringList sentences;
    for (const auto& [first, count, length] : sorted)
        sentences << QString("No data from %1 for %2, %3 %4: %5.")
                         .arg(nameInSentence(first->target), formatDuration(length),
                              count > 1 ? "in " + counted(count, "gap") + " from" : "from",
                              formatMoment(timeline, std::max(first->span.from, range.from)), meaningOf(first->cause));
    return sentences;
}

} // namespace

void addPhases(const Draft& draft)
{
    const auto& all = draft.summary.phases;
    if (all.empty())
        return;
    std::vector<const PhaseSummary*> listed;
    for (const auto& each : all)
        listed.push_back(&each);
    std::stable_partition(listed.begin(), listed.end(), [](const PhaseSummary* each) {
        return std::ranges::count(each->objectives, ObjectiveVerdict::Outcome::Missed, &ObjectiveVerdict::outcome) > 0;
    });
    listed.resize(std::min(listed.size(), mostPhasesListed));
    std::ranges::sort(listed);

    Document::Table table{.header = {"Phase", "Length", "Pods bound", "Busy pods/s", "Pending, peak", "Start-up p99",
                                     "Slowest call", "Slowest list"},
                          .numberColumns = {1, 2, 3, 4, 5, 6, 7}};
    for (const auto* each : listed) {
        const Summary own{.figures = each->figures};
        const auto whole = draft.timeline.phasesIn(draft.timeline.whole());
        const bool isCut = std::ranges::count(whole, each->phase.span, &Phase::span) == 0;
        QStringList row{each->phase.name + (isCut ? " (a part)" : ""),
                        formatDuration(std::chrono::round<std::chrono::seconds>(each->phase.span.length()))};
        for (const char* path : {"scheduling.podsBound", "scheduling.throughput.mean", "scheduling.pendingPeak"})
            row << briefly(own.figure(path), FigureUnit::Count);
        for (const auto& verdict : each->objectives) {
            if (verdict.outcome != ObjectiveVerdict::Outcome::Met)
                table.levels[{table.rows.size(), size_t(row.size())}] = levelOf(verdict.outcome);
            row << valueOf(verdict)
                       + (verdict.outcome == ObjectiveVerdict::Outcome::Met || !verdict.value.value
                              ? ""
                              : ", " + nameOf(verdict.outcome));
        }
        table.rows.push_back(row);
    }
    draft.add(Document::Heading{"By phase"}, table);
    if (all.size() > listed.size())
        draft.add(aside(QString("These are %1 of %2 phases. Those that missed an objective were chosen first.")
                            .arg(listed.size())
                            .arg(all.size())));
}

void addIncidents(const Draft& draft)
{
    const auto all = worstFirst(draft.happenings, true);
    Document::Table listed{{"Incident", "At", "What broke", "Effect"}};
    std::map<QString, qint64> rest;
    for (size_t rank = 0; rank < all.size(); ++rank) {
        const auto& each = all[rank];
        const auto when = formatMoment(draft.timeline, each.span.from);
        if (rank < mostIncidentsTold)
            draft.add(Document::Heading{QString("Incident %1 · %2").arg(each.number).arg(each.text.title)},
                      aside(introductionOf(each, draft.timeline)), stepsOf(each),
                      Document::Paragraph{.text = each.text.nextStep, .lead = "Next:"});
        else if (listed.rows.size() < mostIncidentsListed)
            listed.rows.push_back({QString::number(each.number), when, each.text.title, each.effect});
        else
            ++rest[each.label];
    }
    if (!listed.rows.empty())
        draft.add(Document::Heading{"Further incidents, the worst first"}, listed);
    QStringList counts;
    for (const auto& [label, count] : rest)
        counts << formatNumber(double(count)) + " × " + label;
    if (!counts.isEmpty())
        draft.add(Document::Paragraph{"The rest: " + counts.join(", ") + '.'});
}

void addFindingsAndMarks(const Draft& draft)
{
    QStringList titles;
    std::vector<Document::Block> told;
    for (const auto& finding : draft.summary.findings) {
        if (isInAnIncident(finding, draft.summary))
            continue;
        const auto text = textOf(finding, draft.timeline);
        if (titles.contains(text.title))
            continue;
        titles << text.title;
        if (told.size() < mostFindingsTold)
            told.emplace_back(Document::Paragraph{.text = text.message,
                                                  .lead = text.title + ", from "
                                                          + formatMoment(draft.timeline, finding.span.from) + '.'});
    }
    if (size_t(titles.size()) > told.size())
        told.emplace_back(Document::Paragraph{listSome(titles.mid(std::ssize(told)), 6) + '.'});
    QStringList marks;
    for (const auto& mark : draft.summary.marks)
        marks << formatMoment(draft.timeline, mark.time) + ' ' + mark.text;
    if (marks.size() > 8)
        marks = marks.first(8) << QString("and %1 more").arg(marks.size() - 8);
    if (!marks.isEmpty())
        told.emplace_back(Document::Paragraph{.text = marks.join(" · "), .lead = "Marks:"});
    if (!told.empty())
        draft.add(Document::Heading{"Also seen"});
    draft.blocks.insert(draft.blocks.end(), told.begin(), told.end());
}

void addBaseline(const Draft& draft, const Comparison& comparison)
{
    static const QStringList headlines{"podStartupP99",     "apiSingleObjectP99", "throughputMean",
                                       "attemptLatencyP99", "leaderlessSeconds",  "incidents"};
    const auto isClear = [](const Difference& each) { return each.level() != Level::Neutral; };
    const auto isHeadline = [&](const Difference& each) { return headlines.contains(each.figure().key); };
    auto all = comparison.differencesOf(comparison.lastRun());
    std::erase_if(all, [&](const Difference& each) { return !isHeadline(each) && !isClear(each); });
    std::ranges::stable_sort(all, std::greater(),
                             [&](const Difference& each) { return std::pair(isHeadline(each), each.level()); });

    Document::Table table{.header = {"Figure", "Baseline", "This run", "Verdict"}, .numberColumns = {1, 2, 3}};
    std::map<Level, qint64> more;
    for (const auto& each : all) {
        if (table.rows.size() == mostDifferencesListed) {
            ++more[each.level()];
            continue;
        }
        table.levels[{table.rows.size(), 3}] = each.level();
        table.rows.push_back({each.figure().title, each.baselineText(), each.runText(), each.outcomeText()});
    }
    QStringList runs;
    for (const auto& run : std::span(comparison.runs()).first(comparison.baselineRuns()))
        runs << run.name + ", " + describeRange(*run.timeline, run.range);
    draft.add(Document::Heading{"Against the baseline"
                                + (comparison.baselineRuns() == 1 ? ", " + comparison.baselineName() : QString())},
              Document::Paragraph{comparison.changesOf(comparison.lastRun()).toText(6)}, table,
              aside("The baseline: " + runs.join("; ") + ". " + describeNoise(comparison.baselineRuns())
                    + (more.empty() ? QString()
                                    : QString(" Of the other figures, %1 got worse and %2 better.")
                                          .arg(more[Level::Bad])
                                          .arg(more[Level::Good]))));
}

void addComponents(const Draft& draft)
{
    Document::Table table{
        .header = {"Component", "Version", "Replicas", "CPU, peak seen", "Memory, peak seen", "Restarts", "Coverage"},
        .numberColumns = {2, 3, 4, 5, 6}};
    for (const auto source : {Source::Etcd, Source::ApiServer, Source::ControllerManager, Source::Scheduler}) {
        std::map<QString, std::vector<const ReplicaFigures*>> byScheduler;
        for (const auto& replica : draft.summary.replicas) {
            if (replica.source == source)
                byScheduler[replica.otherScheduler].push_back(&replica);
        }
        for (const auto& [name, replicas] : byScheduler)
            table.rows.push_back(componentRow(catalog::component(source), replicas));
    }
    if (!table.rows.empty())
        draft.add(Document::Heading{"Components"}, table);
}

void addUnseen(const Draft& draft)
{
    const auto& summary = draft.summary;
    std::map<QString, QStringList> hidden;
    for (const auto& component : catalog::components()) {
        if (const auto why = whyUnseen(draft.timeline, component.source); !why.isEmpty())
            hidden[why] << (component.source == Source::Etcd ? "etcd" : QString("the ") + component.noun);
    }
    QStringList sentences;
    for (const auto& [why, names] : hidden)
        sentences << "The metrics of " + listSome(names, 4) + ": " + why + '.';
    if (summary.apiServers.seen > 0 && summary.apiServers.known > summary.apiServers.seen)
        sentences << "Only " + describeSight(summary.apiServers) + " gave their metrics.";
    if (!draft.timeline.run.podWatch)
        sentences << "Pods were not watched, so their waits and start-ups are unknown.";
    if (!summary.shed.empty())
        sentences << describeShed(summary.shed, summary.range);

    std::set<std::pair<Target, Instant>> ofIncidents;
    for (const auto& incident : summary.incidents) {
        for (const auto& step : incident.steps) {
            if (const auto* gap = std::get_if<Gap>(&step.what))
                ofIncidents.emplace(gap->target, gap->span.from);
        }
    }
    auto gaps = summary.gaps;
    const auto inIncidents = std::erase_if(gaps, [&](const Gap& gap) {
        return ofIncidents.contains({gap.target, gap.span.from}) && gap.span.overlap(summary.range) < 30s;
    });
    const auto ofGaps = describeGaps(gaps, draft.timeline, summary.range);
    sentences += ofGaps.mid(0, mostGapsTold);
    if (size_t(ofGaps.size()) > mostGapsTold)
        sentences << QString("There were shorter gaps of %1 more kinds.").arg(size_t(ofGaps.size()) - mostGapsTold);
    if (inIncidents > 0)
        sentences << QString("The incidents left %1 of under 30 s.").arg(counted(qint64(inIncidents), "gap"));
    // Where a list is empty, the first page has said so already.
    if (!summary.incidents.empty() && !summary.incidentsProof.isExact())
        sentences << "There may have been more incidents, as " + textOf(summary.incidentsProof.reason) + '.';
    if (!summary.bottlenecks.empty() && !summary.bottlenecksProof.isExact())
        sentences << "There may have been more bottlenecks, as " + textOf(summary.bottlenecksProof.reason) + '.';
    draft.add(Document::Heading{"What was not seen"},
              Document::Paragraph{sentences.isEmpty() ? "No source had a gap." : sentences.join(' ')});
}

} // namespace leaseline::report
