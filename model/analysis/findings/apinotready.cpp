#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

Symptoms findApiNotReady(const Timeline& timeline)
{
    const auto& health = timeline.healthOf(Source::ApiServer);
    if (health.gaps().empty() || !health.lastFailure())
        return {};
    const auto& gap = health.gaps().back();
    if (gap.status != 500 || (!gap.span.isOpen() && timeline.end - gap.span.to > stillNews))
        return {};
    // The checks that fail may change while the gap lasts.
    const auto detail = health.lastFailure()->detail;
    const auto checks = detail.section("not ready: ", 1);
    return {{.target = "api-server",
             .title = "The API server is not ready",
             .message =
                 checks.isEmpty() ? "/readyz answers " + detail + '.' : "/readyz fails these checks: " + checks + '.',
             .nextStep = checks.contains(u"etcd")
                             ? "Check etcd's health and its disks."
                             : "See the API server's log. A check of a start-up hook passes by itself soon.",
             .evidence = timeline.end,
             .since = gap.span.from,
             .until = gap.span.to}};
}

} // namespace leaseline::analysis
