#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

evidence::ApiNotReady evidenceOf(const QStringList& failedChecks, const QString& response, const QString& replica = {})
{
    return {failedChecks, !failedChecks.filter("etcd").isEmpty(), response, replica};
}

Symptoms notReadyAtFrontDoor(const Timeline& timeline)
{
    const auto& health = timeline.healthOf(Source::ApiServer);
    if (health.gaps().empty() || !health.lastFailure())
        return {};
    const auto& gap = health.gaps().back();
    // The status and the failing checks may change while one gap lasts, so they are read from its newest failure.
    const auto& failure = *health.lastFailure();
    if (failure.status != 500 || (!gap.span.isOpen() && timeline.end - gap.span.to > stillRecent))
        return {};
    return {{.target = "api-server",
             .evidence = evidenceOf(failure.reasons, failure.detail),
             .evidenceAt = gap.status == 500 ? gap.span.from : failure.span.from,
             .until = gap.span.to}};
}

/// Every API server fails some checks while it starts and while it shuts down, and a balancer then passes it over.
bool isStartingOrEnding(const QStringList& failedChecks)
{
    return std::ranges::any_of(failedChecks, [](const QString& check) {
        return check.startsWith(u"poststarthook/") || check == u"shutdown" || check == u"informer-sync"
               || check == u"autoregister-completion";
    });
}

} // namespace

Symptoms findApiNotReady(const Timeline& timeline)
{
    // What the front door shows is one finding, however many replicas are behind it.
    auto symptoms = notReadyAtFrontDoor(timeline);
    if (!symptoms.empty())
        return symptoms;
    for (const auto& [name, history] : timeline.component(Source::ApiServer).processes) {
        const auto& spans = history.readiness;
        if (spans.empty() || spans.back().readiness != Readiness::NotReady)
            continue;
        const auto& now = spans.back();
        symptoms.push_back({.target = name,
                            .evidence = evidenceOf(now.failedChecks, "with an error", name),
                            .evidenceAt = history.probed,
                            .mustLast = isStartingOrEnding(now.failedChecks) ? Duration(2min) : 3s,
                            .since = now.span.from});
    }
    return symptoms;
}

} // namespace leaseline::analysis
