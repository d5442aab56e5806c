#include "model/report/causes/views.h"

#include "model/timeline/timeline.h"

namespace leaseline::report {

View viewOf(Source source)
{
    switch (source) {
    case Source::Scheduler:
    case Source::Pods: return View::Scheduling;
    case Source::ApiServer: return View::ApiServer;
    case Source::Etcd: return View::Etcd;
    case Source::ControllerManager: return View::Controllers;
    case Source::Nodes:
    case Source::MetricsServer:
    case Source::Autoscalers: return View::Nodes;
    default: return View::Processes;
    }
}

View viewOf(const Finding& finding)
{
    const auto& id = finding.id;
    if (id.startsWith(u"etcd-") || id == u"cluster-restored")
        return View::Etcd;
    if (id.startsWith(u"api-"))
        return View::ApiServer;
    if (id.startsWith(u"node-") || id.startsWith(u"hpa-"))
        return View::Nodes;
    return finding.target == QLatin1StringView(controllerManagerLease) ? View::Controllers : View::Scheduling;
}

View viewOfLease(const QString& lease)
{
    return isSchedulerLease(lease)                              ? View::Scheduling
           : lease == QLatin1StringView(controllerManagerLease) ? View::Controllers
                                                                : View::Overview;
}

} // namespace leaseline::report
