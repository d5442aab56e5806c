#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findApiNotReady(const Timeline& timeline)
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
             .evidence = evidence::ApiNotReady{.failedChecks = failure.reasons,
                                               .etcdCheckFails = !failure.reasons.filter("etcd").isEmpty(),
                                               .response = failure.detail},
             .evidenceAt = gap.status == 500 ? gap.span.from : failure.span.from,
             .until = gap.span.to}};
}

} // namespace leaseline::analysis
