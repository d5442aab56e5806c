#include "model/report/status/requesttext.h"

#include "model/base/text.h"

namespace leaseline::report {

namespace {

using RequestState = RequestStatus::State;

bool awaitsAnAnswer(const RequestedMetric& metric, const Timeline& timeline)
{
    const auto source = metric.request.source;
    const auto hasSpoken = [&](const Target& target) {
        return metric.offers.contains(target) || timeline.healthOf(target).lastFailure().has_value();
    };
    const auto whole = Target::whole(source);
    const auto& routes = timeline.component(source).routes;
    if (timeline.ended)
        return false;
    return routes.empty() ? !hasSpoken(whole) : !std::ranges::all_of(routes, [&](const ScrapeRoute& route) {
        return hasSpoken({source, route.name});
    });
}

RequestStatus whenNotOffered(const RequestedMetric& metric, const Timeline& timeline)
{
    const auto& request = metric.request;
    RequestStatus status{RequestState::OutOfReach};
    QStringList candidates;
    QStringList others;
    for (const auto& [target, offer] : metric.offers) {
        candidates << offer.nearestNames;
        if (target.source == request.source) {
            status.state = RequestState::NotOffered;
        } else if (std::ranges::count(status.elsewhere, target.source) == 0) {
            status.elsewhere.push_back(target.source);
            others << nameOf(target.source);
        }
    }
    if (awaitsAnAnswer(metric, timeline))
        return {RequestState::Waiting, "no answer yet"};

    const QString noun = catalog::component(request.source).noun;
    if (status.state == RequestState::OutOfReach) {
        status.detail = QString("no %1 has given its metrics").arg(noun);
        status.nextStep = QString("See why at %1 in Sources, or with leaseline check.").arg(nameOf(request.source));
        return status;
    }
    const bool isOver = timeline.ended;
    status.detail = QString(isOver ? "no %1 offered this metric" : "no %1 offers this metric so far").arg(noun);
    if (!others.isEmpty()) {
        status.detail += ", but it is a metric of " + others.join(" and ");
        status.nextStep = QString("If that was meant, pass --metric %1:%2. ").arg(others.first(), request.name);
    }
    if (const auto nearest = namesNearest(request.name, candidates); !nearest.isEmpty())
        status.detail += "; the nearest names are " + nearest.join(", ");
    status.nextStep += "Check the name. Some metrics appear only once a process leads, or has counted something";
    status.nextStep += isOver ? "." : ", and are recorded from then on.";
    return status;
}

QString limitOf(const RequestedMetric& metric)
{
    // Replicas with different label sets can reach the limit together.
    return metric.labelSetsPastLimit > MetricRequest::mostLabelSets
               ? QString("only %1 of its %2 label sets")
                     .arg(MetricRequest::mostLabelSets)
                     .arg(formatNumber(metric.labelSetsPastLimit))
               : QString("only its first %1 label sets").arg(MetricRequest::mostLabelSets);
}

} // namespace

RequestStatus statusOf(const RequestedMetric& metric, const Timeline& timeline)
{
    int labelSets = 0;
    for (const auto& [target, offer] : metric.offers) {
        if (!offer.problem.isEmpty())
            return {RequestState::Unreadable, "it can't be read: " + offer.problem,
                    "Leave out the --metric that causes this, and the component's others are recorded."};
        labelSets = std::max(labelSets, offer.labelSets);
    }
    if (!metric.row)
        return whenNotOffered(metric, timeline);
    const auto type = nameOf(metric.row->family().type);
    if (metric.labelSetsPastLimit > 0)
        return {RequestState::Limited,
                QString("%1; %2 are recorded, which is the limit for one metric").arg(type, limitOf(metric)),
                "If the ones that you need are left out, query a Prometheus for them."};
    return {RequestState::Recorded, type + ", " + counted(labelSets, "label set")};
}

QString nameOf(RequestStatus::State state)
{
    switch (state) {
    case RequestState::Waiting: return "waiting";
    case RequestState::OutOfReach: return "out-of-reach";
    case RequestState::NotOffered: return "not-offered";
    case RequestState::Unreadable: return "malformed";
    case RequestState::Limited: return "limited";
    case RequestState::Recorded: break;
    }
    return "ok";
}

QString titleOf(const RequestedMetric& metric)
{
    if (!metric.row)
        return metric.request.id();
    const auto& family = metric.row->family();
    return MetricRequest{metric.request.source, QString::fromLatin1(family.name)}.id()
           + (family.type == DeclaredType::Counter   ? ", a second"
              : family.type == DeclaredType::Summary ? ", mean"
                                                     : "")
           + (metric.labelSetsPastLimit > 0 ? " (limit: " + limitOf(metric) + ')' : QString());
}

QStringList RequestNews::take(const Timeline& timeline)
{
    QStringList lines;
    for (const auto& metric : timeline.requestedMetrics) {
        const auto status = statusOf(metric, timeline);
        auto& told = m_told[metric.request.id()];
        if (status.state == RequestState::Waiting
            || (status.state == told.state && status.elsewhere.empty() == told.elsewhere.empty()))
            continue;
        // That all is well is news only after a complaint.
        const bool isWell = status.state == RequestState::Recorded;
        if (!isWell || told.state != RequestState::Waiting)
            lines << QString("--metric %1: %2%3. %4")
                         .arg(metric.request.id(), isWell ? "now recorded: " : "", status.detail, status.nextStep)
                         .trimmed();
        told = status;
    }
    return lines;
}

} // namespace leaseline::report
