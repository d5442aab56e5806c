#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

Symptoms findApiNotReady(const Timeline& timeline)
{
    const auto& health = timeline.healthOf(Source::ApiServer);
    if (health.gaps().empty() || !health.lastFailure())
        return {};
    const auto& gap = health.gaps().back();
    // One gap may hold several statuses, and the checks that fail may change while it lasts.
    const auto& failure = *health.lastFailure();
    if (failure.status != 500 || (!gap.span.isOpen() && timeline.end - gap.span.to > stillNews))
        return {};
    const auto& detail = failure.detail;
    const auto checks = failure.reasons.join(", ");
    return {{.target = "api-server",
             .title = "The API server is not ready",
             .message =
                 checks.isEmpty() ? "/readyz answers " + detail + '.' : "/readyz fails these checks: " + checks + '.',
             .nextStep = !failure.reasons.filter("etcd").isEmpty()
                             ? "Check etcd's health and its disks."
                             : "See the API server's log. A check of a start-up hook passes by itself soon.",
             .evidence = gap.status == 500 ? gap.span.from : failure.span.from,
             .until = gap.span.to}};
}

} // namespace leaseline::analysis
