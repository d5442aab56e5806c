#include "model/report/status/traffic.h"

#include "model/base/text.h"

#include <cmath>

namespace leaseline::report {

namespace {

// Rough sizes on the wire. The `overhead` benchmark checks their sum for an idle plane, and not those of pods.
constexpr double bytesOfAnExchange = 600;
constexpr double bytesOfALease = 1000;
constexpr double bytesOfANode = 10'000;
constexpr double bytesOfANodesUsage = 400;
/// The events of a pod with one container and no sidecar.
constexpr double bytesUntilBound = 4200;
constexpr double bytesUntilRunning = 13'000;
constexpr double bytesOfItsRows = 1300;

/// A kubelet whose node has not changed reports this often.
constexpr Duration nodeReportPeriod = 5min;

double bytesOfScrapes(const ComponentState& state, const Timeline& timeline)
{
    double bytes = 0;
    for (const auto& [name, replica] : state.replicas)
        bytes += replica.bytesPerSecond;
    for (const auto& [name, process] : state.processes)
        bytes += process.readiness.empty() ? 0 : bytesOfAnExchange / toSeconds(timeline.run.interval);
    return bytes;
}

QString formatKilobytes(double bytes)
{
    return formatNumber(std::max(1.0, std::round(bytes / 1000))) + " kB";
}

} // namespace

Traffic trafficOf(const Timeline& timeline)
{
    const auto& run = timeline.run;
    double bytes = bytesOfAnExchange / toSeconds(run.interval);
    for (const auto& [source, state] : timeline.components)
        bytes += bytesOfScrapes(state, timeline);
    for (const auto& [key, other] : timeline.otherSchedulers)
        bytes += bytesOfScrapes(other.state, timeline);
    // By default a leader renews every 2 s, and an API server every 10 s.
    bytes +=
        bytesOfALease
        * (double(timeline.leadership.leases.size()) / 2 + double(timeline.leadership.apiServerLeases.size()) / 10);
    const double usage = timeline.nodes.usage.empty() ? 0 : timeline.nodes.usage.back().reporting;
    bytes += double(timeline.nodes.current.size()) * bytesOfANode / toSeconds(nodeReportPeriod)
             + usage * bytesOfANodesUsage / toSeconds(run.usageInterval);
    const double perPod = !run.podWatch ? 0 : run.podStartup ? bytesUntilRunning : bytesUntilBound;
    return {bytes, perPod, run.podStartup ? bytesOfItsRows : perPod,
            timeline.health.contains(Target::only(Source::Prometheus))};
}

QString describe(const Traffic& traffic)
{
    QString text = "Expect about " + formatKilobytes(traffic.withoutLoad) + " a second on this link"
                   + (traffic.lacksStore ? ", beside what Prometheus sends." : ".");
    if (traffic.perPod > 0)
        text += " Each pod of the load adds about " + formatKilobytes(traffic.perPod) + ", and more if it is large.";
    if (traffic.perPodIfShed < traffic.perPod)
        text += " If that is too much, Leaseline asks for less, and a pod adds " + formatKilobytes(traffic.perPodIfShed)
                + '.';
    return text;
}

} // namespace leaseline::report
