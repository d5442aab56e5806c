#include "model/report/verdicts/figurepath.h"

#include "model/analysis/causes/incidents/incidents.h"
#include "model/analysis/figures/objectives/startup.h"
#include "model/analysis/figures/proof/sight.h"
#include "model/analysis/findings/finders.h"
#include "model/report/verdicts/summaryshape.h"

#include <QJsonArray>
#include <QRegularExpression>

#include <numeric>

namespace leaseline::report {

using namespace analysis;

namespace {

/// A change from or to a member that was not seen to lead may be one that a filter on that field looks for.
Proof proofOfEtcdChanges(const EtcdSummary& etcd, const QString& field)
{
    const bool mayMatch = std::ranges::any_of(etcd.changes, [&](const EtcdLeadership::Change& change) {
        return (field == u"from" && change.from.isEmpty()) || (field == u"to" && change.to.isEmpty());
    });
    return Proof(etcd.changesProof) &= mayMatch ? Proof::atLeast(Why::EtcdLeaderUnnamed) : Proof();
}

/// An object, such as an incident's cause, is filtered by its id.
QString textToFilterBy(const QJsonValue& field)
{
    return (field.isObject() ? field["id"] : field).toVariant().toString();
}

/// An incident whose cause is unknown may have the cause that a filter looks for.
Proof proofOfCauses(const Summary& summary, const Timeline& timeline, const QString& field, const QString& wanted)
{
    const bool mayMatch = field == u"cause" && wanted != QLatin1StringView(causeIds.at(size_t(Cause::Unknown)))
                          && std::ranges::count(summary.incidents, Cause::Unknown, &Incident::cause) > 0;
    return proofOfIncidents(timeline, summary.range, field == u"cause" ? wanted : QString()) &=
           mayMatch ? Proof::atLeast(Why::CauseUnknown) : Proof();
}

} // namespace

FigureValue medianOf(const std::vector<FigureValue>& values)
{
    std::vector<double> numbers;
    Proof proof;
    for (const auto& each : values) {
        if (!each.value.isDouble())
            return {{}, each.proof.isExact() ? Measure().proof : each.proof};
        numbers.push_back(each.value.toDouble());
        proof &= each.proof;
    }
    std::ranges::sort(numbers);
    const size_t count = numbers.size();
    return count > 0 ? FigureValue{std::midpoint(numbers[(count - 1) / 2], numbers[count / 2]), proof}
                     : FigureValue{{}, Measure().proof};
}

Result<FigurePath> FigurePath::parse(const QString& text)
{
    static const QRegularExpression call(R"(^(\w+)\s*\(\s*(.*?)\s*\)$)");
    static const QRegularExpression step(
        R"(\G(?:^|(?<!^)\.)([\w-]+)(?:\[(?:(\d{1,6})|(\w+)==?["']?([^\]"']*)["']?)\])?)");
    FigurePath path;
    const auto parts = call.match(text);
    path.m_function = parts.captured(1);
    if (parts.hasMatch() && !QStringList{"count", "max", "min", "sum"}.contains(path.m_function))
        return Error{"the functions are count, max, min and sum"};

    const auto steps = parts.hasMatch() ? parts.captured(2) : text;
    qsizetype consumed = 0;
    for (const auto& match : step.globalMatch(steps)) {
        path.m_steps.push_back({match.captured(1), match.captured(3), match.captured(4),
                                match.capturedLength(2) > 0 ? std::optional(match.captured(2).toInt()) : std::nullopt});
        consumed = match.capturedEnd();
    }
    if (steps.isEmpty() || consumed != steps.size())
        return Error{"a figure is named by its keys in summary --json, such as scheduling.attemptLatency.p99"};
    if (const auto error = path.check())
        return *error;
    return path;
}

FigurePath FigurePath::ofLease(const QString& lease) const
{
    auto path = *this;
    path.m_steps.front().field = "lease";
    path.m_steps.front().wanted = lease;
    return path;
}

std::optional<Error> FigurePath::check()
{
    static const auto everything = fullSummaryJson();
    QJsonValue value = everything;
    bool isList = false;
    const auto noSuchKey = [&](const QString& key) {
        const auto known = value.toObject().keys();
        return Error{"there is no key " + key + (known.isEmpty() ? " there" : ", only " + known.join(", "))};
    };
    for (const auto& step : m_steps) {
        if (!value.toObject().contains(step.key))
            return noSuchKey(step.key);
        value = value.toObject().value(step.key);
        if (!value.isArray() && (step.index || !step.field.isEmpty()))
            return Error{step.key + " is no list"};
        if (!value.isArray())
            continue;
        value = value.toArray().isEmpty() ? QJsonValue("a key") : value.toArray().first();
        isList = isList || !step.index;
        if (!step.field.isEmpty() && !value.toObject().contains(step.field))
            return noSuchKey(step.field);
        if (const auto known = valuesOfField(step.key, step.field); !known.isEmpty() && !known.contains(step.wanted))
            return Error{step.field + " is one of " + known.join(", ")};
    }

    const auto& name = m_steps.back().key;
    // An id picks exactly one objective.
    if (m_function.isEmpty() && m_steps.front().key == u"objectives" && m_steps.front().field == u"id")
        isList = false;
    if (isList == m_function.isEmpty())
        return Error{isList ? "that is a list, so put it in count(), max(), min() or sum()" : name + " is no list"};
    if (m_function == u"count")
        return std::nullopt;
    if (value.isObject())
        return Error{name + " holds several figures, so name one of " + value.toObject().keys().join(", ")};
    if (isList && !value.isDouble())
        return Error{name + " is no number"};
    m_type = value.type();
    return std::nullopt;
}

bool FigurePath::isTime() const
{
    const auto* row = findFigure(m_steps.front().key == u"otherSchedulers" || m_steps.front().key == u"phases"
                                     ? keys().section('.', 1)
                                     : keys());
    // A time in a list is a quantile, or has its unit in its key.
    const auto& key = m_steps.back().key;
    const bool isQuantile = std::ranges::any_of(quantiles, [&](const auto& each) { return key == each.first; });
    return m_function != u"count"
           && (row != nullptr ? row->unit == FigureUnit::Seconds
                              : isQuantile || key.endsWith(u"Seconds") || key == u"value" || key == u"limit");
}

bool FigurePath::needsAMatch() const
{
    // No such call is an answer to how many there were, but not to how slow they were.
    return keys().startsWith(u"apiAvailability.replicas.")
           || (m_function == u"max" && m_steps.front().key.endsWith(u"piCalls"));
}

QString FigurePath::keys() const
{
    QStringList all;
    for (const auto& step : m_steps)
        all << step.key;
    return all.join('.');
}

QString FigurePath::filterOn(QStringView field) const
{
    return m_steps.front().field == field ? m_steps.front().wanted : QString();
}

std::vector<FigureValue> FigurePath::follow(const ProvedJson& summary) const
{
    std::vector<std::pair<QString, QJsonValue>> found{{{}, summary.json}};
    for (const auto& step : m_steps) {
        decltype(found) next;
        for (const auto& [parentPath, parent] : found) {
            const QString path = parentPath.isEmpty() ? step.key : parentPath + '.' + step.key;
            const auto value = parent[step.key];
            const auto items = value.toArray();
            const auto take = [&](qsizetype index) {
                next.emplace_back(path + QString("[%1]").arg(index), items.at(index));
            };
            if (step.index)
                take(*step.index);
            else if (!value.isArray())
                next.emplace_back(path, value);
            for (qsizetype index = 0; !step.index && index < items.size(); ++index) {
                if (step.field.isEmpty() || textToFilterBy(items.at(index)[step.field]) == step.wanted)
                    take(index);
            }
        }
        found = std::move(next);
    }

    std::vector<FigureValue> values;
    for (const auto& [path, value] : found) {
        const auto proof = summary.proofs.find(path);
        const bool isAbsent = value.isNull() || value.isUndefined();
        values.push_back({isAbsent ? QJsonValue() : value, proof != summary.proofs.end() ? proof->second
                                                           : isAbsent                    ? Measure().proof
                                                                                         : Proof()});
    }
    return values;
}

FigureValue FigurePath::combine(const std::vector<FigureValue>& items) const
{
    const auto absent = std::ranges::find_if(items, [](const FigureValue& item) { return item.value.isNull(); });
    if (absent != items.end())
        return {{}, items.size() > 1 ? Proof::none(Why::ItemNotMeasured) : absent->proof};
    if (m_function.isEmpty())
        return items.front();
    if (m_function == u"count")
        return {qint64(items.size())};
    if (items.empty())
        return m_function == u"min" ? FigureValue{{}, Proof::none(Why::EmptyList)} : FigureValue{0};

    double result = m_function == u"sum" ? 0 : items.front().value.toDouble();
    Proof proof;
    for (const auto& item : items) {
        const double value = item.value.toDouble();
        result = m_function == u"sum"   ? result + value
                 : m_function == u"max" ? std::max(result, value)
                                        : std::min(result, value);
        proof &= item.proof;
    }
    return {result, proof};
}

Proof FigurePath::proofOfOtherSchedulers(const Summary& summary, const Timeline& timeline) const
{
    const auto& filter = m_steps.front();
    const bool namesOne =
        filter.index || filter.field == u"name" || filter.field == u"lease" || filter.field == u"workload";
    if (!namesOne) {
        const bool sawEveryName = timeline.healthOf(Source::Pods).covered(summary.range) == summary.range.length()
                                  && timeline.run.podSelector.isEmpty()
                                  && timeline.pods.otherNames.size() < Pods::mostOtherNames;
        return sawEveryName ? Proof() : Proof::atLeast(Why::SchedulersMayBeUnknown);
    }
    // A misspelt name must not pass for a scheduler that had nothing to complain of.
    const bool exists = filter.index || std::ranges::any_of(summary.otherSchedulers, [&](const auto& each) {
                            const auto& identity = each.identity;
                            return filter.wanted
                                   == (filter.field == u"name"    ? identity.name
                                       : filter.field == u"lease" ? identity.lease
                                                                  : identity.workload);
                        });
    return exists ? Proof() : Proof::none(Why::NoSuchScheduler);
}

Proof FigurePath::proofOfVerdicts(const Summary& summary) const
{
    const bool isOfPhases = m_steps.front().key == u"phases";
    const auto name = filterOn(u"name");
    auto verdicts = isOfPhases ? std::vector<ObjectiveVerdict>() : summary.objectives;
    for (const auto& each : summary.phases) {
        if (isOfPhases && (name.isEmpty() || each.phase.name == name))
            verdicts.insert(verdicts.end(), each.objectives.begin(), each.objectives.end());
    }
    // A misspelt name, or a log that was never imported, must not pass for phases in which all was well.
    if (verdicts.empty() && m_steps.size() > 1)
        return Proof::none(Why::NoSuchPhase);
    // An unknown verdict may truly be either of the other two.
    const bool asksForKnown = std::ranges::any_of(
        m_steps, [](const Step& step) { return step.field == u"verdict" && step.wanted != u"unknown"; });
    return asksForKnown
                   && std::ranges::count(verdicts, ObjectiveVerdict::Outcome::Unknown, &ObjectiveVerdict::outcome) > 0
               ? Proof::atLeast(Why::VerdictUnknown)
               : Proof();
}

Proof FigurePath::proofOfList(const Summary& summary, const Timeline& timeline) const
{
    const auto& first = m_steps.front();
    if (first.key == u"findings")
        return proofOfFindings(timeline, summary.range, filterOn(u"id"));
    if (const auto source = filterOn(u"source");
        first.key == u"gaps" && source == nameOf(Source::Pods) && !timeline.run.podWatch)
        return Proof::none(Why::PodsNotWatched);
    if (first.key == u"bottlenecks")
        return proofOfBottlenecks(timeline, summary.range, filterOn(u"id"));
    if (first.key == u"incidents")
        return proofOfCauses(summary, timeline, first.field, first.wanted);
    if (first.key == u"pendingReasons")
        return proofOfMaximum(timeline, Source::Pods, summary.range);
    if (first.key == u"objectives" || first.key == u"phases")
        return proofOfVerdicts(summary);
    if (keys().startsWith(u"apiAvailability.replicas") && summary.replicaAvailability.empty())
        return Proof::none(Why::NotMeasured);
    if (first.key == u"apiCalls" || first.key == u"otherApiCalls")
        return summary.apiCalls ? summary.apiCalls->proof : Proof::none(Why::NotMeasured);
    if (keys().startsWith(u"etcd.leaderChanges"))
        return proofOfEtcdChanges(summary.etcd, m_steps[1].field);
    if (first.key == u"otherSchedulers")
        return proofOfOtherSchedulers(summary, timeline);
    if (first.key == u"components" && first.field == u"scheduler" && first.wanted != u"default-scheduler"
        && std::ranges::count(summary.replicas, first.wanted, &ReplicaFigures::otherScheduler) == 0)
        return Proof::none(Why::NoSuchScheduler);
    if (first.key == u"components")
        return proofOfReplicas(summary.replicas, first.field == u"scheduler" ? first.field : filterOn(u"component"),
                               keys().contains(u".restarts"));
    if (first.key != u"leadershipChanges" && first.key != u"openOutages")
        return {};
    auto proof = electionSightOf(timeline, summary.range, filterOn(u"lease")).proof;
    // Of a change that we did not observe, only the Lease and the hosts are sure.
    static const QStringList sure{"", "lease", "from", "to"};
    const auto isUnobserved = [](const Failover& each) {
        return each.change.kind == LeadershipChange::Kind::Unobserved;
    };
    if (!sure.contains(first.field) && first.wanted != nameOf(LeadershipChange::Kind::Unobserved)
        && std::ranges::any_of(summary.failovers, isUnobserved))
        proof &= Proof::atLeast(Why::ChangeMayMatch);
    return proof;
}

FigureValue FigurePath::valueIn(const Summary& summary, const Timeline& timeline) const
{
    return valueIn(toProvedJson(summary, timeline), summary, timeline);
}

FigureValue FigurePath::valueIn(const ProvedJson& json, const Summary& summary, const Timeline& timeline) const
{
    const auto items = follow(json);
    auto figure = combine(items);
    if (figure.value.isNull() && m_steps.front().key == u"podStartup" && !summary.figures.contains("podStartup.count"))
        figure.proof = Proof::none(whyNoStartups(timeline));
    if (m_function.isEmpty())
        return figure;

    // Only a part of the list was seen, so its count, sum and maximum are lower bounds, and its minimum is unknown.
    const auto ofList = proofOfList(summary, timeline);
    const bool isEmpty = figure.value.toDouble() == 0;
    if (ofList.certainty == Certainty::Unknown && isEmpty)
        return {{}, ofList};
    if (items.empty() && needsAMatch())
        return {{}, Proof::none(Why::NoSuchItem)};
    if (!ofList.isExact())
        figure.proof &= m_function == u"min" ? Proof::none(ofList.reason) : Proof::atLeast(ofList.reason);
    if (m_steps.front().key == u"leadershipChanges" && !figure.value.isNull())
        addOpenOutages(figure, electionSightOf(timeline, summary.range, filterOn(u"lease")).outages);
    return figure;
}

/// An outage that has not ended is in no list of changes, yet it must fail a limit on failovers.
void FigurePath::addOpenOutages(FigureValue& figure, const std::vector<OpenOutage>& outages) const
{
    const auto& name = m_steps.back().key;
    const bool isItsLength = name == u"leaderlessSeconds" || name == u"sinceLastRenewalSeconds";
    for (const auto& outage : outages) {
        const Reason reason{Why::EndsWithoutLeader, {Source::Leases, outage.lease}};
        const double soFar = toSeconds(std::chrono::floor<std::chrono::milliseconds>(outage.length));
        const double ended = figure.value.toDouble();
        if (m_function == u"count") {
            figure.proof &= Proof::atLeast(reason);
        } else if (m_function == u"min" || !isItsLength) {
            figure = {{}, Proof::none(reason)};
            return;
        } else {
            // With a filter on anything but the Lease, the outage may not match once it ends, so its length is not
            // added.
            if (m_steps.front().field.isEmpty() || m_steps.front().field == u"lease")
                figure.value = m_function == u"max" ? std::max(ended, soFar) : ended + soFar;
            figure.proof = Proof::atLeast(reason) &= figure.proof;
        }
    }
}

std::vector<Source> FigurePath::sources(const Summary& summary) const
{
    const auto& group = m_steps.front().key;
    const auto name = m_steps.size() > 1 ? m_steps[1].key : QString();
    if (group == u"leadershipChanges" || group == u"openOutages") {
        const bool needsPodWatch = std::ranges::any_of(allFailoverFigures(), [&](const FailoverFigure& row) {
            return row.needsPodWatch && name == QLatin1StringView(row.key);
        });
        return needsPodWatch ? std::vector{Source::Leases, Source::Pods} : std::vector{Source::Leases};
    }
    if (name == u"leaderChanges")
        return {Source::Etcd};
    if (name == u"withoutUsage")
        return {Source::MetricsServer};
    // The lists beside a group's figures rest on what its figures do.
    const auto parent = keys().section('.', 0, -2);
    for (const auto& row : allFigures()) {
        if (row.path == keys() || (row.group() == parent && findFigure(keys()) == nullptr))
            return {summary.sourceOf(row)};
    }
    if (group == u"findings")
        return sourcesOfFindings(filterOn(u"id"));
    std::vector<Source> sources;
    if (group == u"gaps")
        std::ranges::copy_if(catalog::coveredSources(), std::back_inserter(sources),
                             [&](Source each) { return !summary.isHidden(each); });
    return sources;
}

} // namespace leaseline::report
