#include "model/report/figurepath.h"

#include "model/analysis/findings/finders.h"
#include "model/report/summaryjson.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace leaseline::report {

using namespace analysis;

namespace {

const char* const leasesUnseen = "the Leases were out of sight at the end";

/// The JSON of a summary in which everything is known, and each list has an item.
QJsonObject fullSummaryJson()
{
    constexpr Duration some = 1s;
    const Span span{Instant(), Instant(some)};
    Summary summary{.range = span,
                    .failovers = {{.change = {.leaderless = some, .sinceLastRenewal = some, .uncertainty = some},
                                   .firstBind = some,
                                   .drain = some,
                                   .bindStall = some,
                                   .backlogPeak = 1,
                                   .longestWait = some,
                                   .standbyWasCold = true,
                                   .standbyMemory = 1}},
                    .findings = {{.span = span, .subjects = {"a"}}},
                    .gaps = {{.nextStep = "a", .span = span}},
                    .marks = {Mark()},
                    .podsBound = 1,
                    .pendingPeak = 1,
                    .pendingLast = 1,
                    .throughput = Throughput(),
                    .nodesTotal = 1,
                    .nodesReady = 1,
                    .nodesWithoutUsage = QStringList("a")};
    summary.attemptLatency += {1, std::numeric_limits<double>::infinity(), 1};
    summary.podWait.add(some);
    for (const auto source : clusterSources)
        summary.coverage[source] = 1;
    return toJson(summary, Timeline{.version = "a"});
}

/// Empty for a field that can hold any text.
QStringList valuesOfField(const QString& field)
{
    QStringList values;
    for (size_t index = 0; field == u"id" && index < finders.size(); ++index)
        values << finders.at(index).first;
    for (int kind = 0; field == u"kind" && kind <= int(LeadershipChange::Kind::Unobserved); ++kind)
        values << nameOf(LeadershipChange::Kind(kind));
    for (int cause = 0; field == u"cause" && cause <= int(lastGapCause); ++cause)
        values << nameOf(GapCause(cause));
    for (int source = 0; field == u"source" && source <= int(lastSource); ++source)
        values << nameOf(Source(source));
    return field == u"standby" ? QStringList{"warm", "cold"} : values;
}

} // namespace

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

std::optional<Error> FigurePath::check()
{
    static const auto everything = fullSummaryJson();
    QJsonValue value = everything;
    bool isList = false;
    const auto noSuchKey = [&](const QString& key) {
        const auto keys = value.toObject().keys();
        return Error{"there is no key " + key + (keys.isEmpty() ? " there" : ", only " + keys.join(", "))};
    };
    for (const auto& step : m_steps) {
        if (!value.toObject().contains(step.key))
            return noSuchKey(step.key);
        value = value.toObject().value(step.key);
        if (!value.isArray() && (step.index || !step.field.isEmpty()))
            return Error{step.key + " is no list"};
        if (!value.isArray())
            continue;
        value = value.toArray().first();
        isList = isList || !step.index;
        if (!step.field.isEmpty() && !value.toObject().contains(step.field))
            return noSuchKey(step.field);
        if (const auto known = valuesOfField(step.field); !known.isEmpty() && !known.contains(step.wanted))
            return Error{step.field + " is one of " + known.join(", ")};
    }

    const auto& name = m_steps.back().key;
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

QList<QJsonValue> FigurePath::follow(const QJsonValue& root) const
{
    QList<QJsonValue> values{root};
    for (const auto& step : m_steps) {
        QList<QJsonValue> next;
        for (const auto& parent : std::as_const(values)) {
            const auto value = parent[step.key];
            const auto items = value.toArray();
            if (!value.isArray() || step.index) {
                next << (step.index ? items.at(*step.index) : value);
                continue;
            }
            for (const QJsonValue& item : items) {
                if (step.field.isEmpty() || item[step.field].toVariant().toString() == step.wanted)
                    next << item;
            }
        }
        values = next;
    }
    return values;
}

FigureValue FigurePath::combine(const QList<QJsonValue>& values) const
{
    if (std::ranges::any_of(values, [](const QJsonValue& value) { return value.isNull() || value.isUndefined(); }))
        return {.caveat = values.size() > 1 ? "one of its items was not measured" : "it was not measured"};
    if (m_function.isEmpty())
        return {values.first()};
    if (m_function == u"count")
        return {values.size()};
    if (values.isEmpty())
        return m_function == u"min" ? FigureValue{.caveat = "the list is empty"} : FigureValue{0};

    double result = m_function == u"sum" ? 0 : values.first().toDouble();
    for (const auto& value : values)
        result = m_function == u"sum"   ? result + value.toDouble()
                 : m_function == u"max" ? std::max(result, value.toDouble())
                                        : std::min(result, value.toDouble());
    return {result};
}

FigureValue FigurePath::valueIn(const Summary& summary, const Timeline& timeline) const
{
    const QJsonValue json = toJson(summary, timeline);
    auto figure = combine(follow(json));
    const auto& group = m_steps.front().key;
    const auto& name = m_steps.back().key;
    const auto needed = sources(summary);

    // An empty list is no news from a source that was never heard.
    if ((group == u"leadershipChanges" || group == u"findings")
        && std::ranges::all_of(needed, [&](Source source) { return summary.coverage.at(source) == 0; }))
        return {.caveat = group == u"findings" ? "no source gave data" : "the Leases were not in sight"};
    if (const auto& filter = m_steps.front(); filter.field == u"lease" && !timeline.leases.contains(filter.wanted))
        return {.caveat = "no Lease has that NAMESPACE/NAME"};
    if (figure.value.isNull())
        return figure;

    // A change during a gap shows once the Lease is seen again.
    if (group == u"leadershipChanges" && !m_function.isEmpty()
        && timeline.healthOf(Source::Leases).gapAt(summary.range.to) != nullptr)
        figure =
            m_function == u"min" ? FigureValue{.caveat = leasesUnseen} : FigureValue{figure.value, true, leasesUnseen};

    if (group == u"leadershipChanges" && m_function != u"count" && !m_function.isEmpty())
        allowForNoLeader(figure, summary, timeline);
    else if (m_steps.size() == 3 && m_steps[1].key == u"attemptLatency"
             && json[group]["attemptLatency"]["aboveTopBucket"].toArray().contains(name))
        figure = {figure.value, true, "it lies above the top bucket"};
    else if (name == u"max" && m_steps.size() == 3 && m_steps[1].key == u"podWait" && summary.stillLeaderless
             && summary.pendingLast > 0)
        figure = {figure.value, true, "pods still wait for a leader at the end"};
    else if (name == u"podsBound" && !summary.sawEveryPod())
        figure = {figure.value, true, "some binds may have been missed"};
    return figure;
}

/// A failover that never ended is in no list, and is the worst of all.
void FigurePath::allowForNoLeader(FigureValue& figure, const Summary& summary, const Timeline& timeline) const
{
    const auto& filter = m_steps.front();
    const auto& name = m_steps.back().key;
    if (timeline.leases.empty())
        figure = {.caveat = "the cluster has no election Lease"};
    if (!summary.stillLeaderless || (filter.field == u"lease" && !isSchedulerLease(filter.wanted)))
        return;
    const QString caveat = "the range ends with no scheduler leading";
    const double soFar = toSeconds(std::chrono::floor<std::chrono::milliseconds>(*summary.stillLeaderless));
    if (m_function == u"min" || (name != u"leaderlessSeconds" && name != u"sinceLastRenewalSeconds"))
        figure = {.caveat = caveat};
    else
        figure = {m_function == u"max" ? std::max(figure.value.toDouble(), soFar) : figure.value.toDouble() + soFar,
                  true, caveat};
}

std::vector<Source> FigurePath::sources(const Summary& summary) const
{
    const auto& group = m_steps.front().key;
    const auto name = m_steps.size() > 1 ? m_steps[1].key : QString();
    if (group == u"leadershipChanges") {
        static const QStringList byPodWatch{"firstBindSeconds", "bindStallSeconds", "backlogPeak", "drainSeconds",
                                            "longestWaitSeconds"};
        return byPodWatch.contains(name) ? std::vector{Source::Leases, Source::Pods} : std::vector{Source::Leases};
    }
    if (group == u"scheduling")
        return {name == u"attemptLatency" ? Source::Scheduler
                : name == u"podWait"      ? Source::Pods
                                          : summary.podSource()};
    if (group == u"nodes")
        return {name == u"withoutUsage" ? Source::MetricsServer : Source::Nodes};
    if (group == u"findings" || group == u"gaps")
        return {clusterSources.begin(), clusterSources.end()};
    return {};
}

} // namespace leaseline::report
