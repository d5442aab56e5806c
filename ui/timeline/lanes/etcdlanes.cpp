#include "model/base/text.h"
#include "ui/timeline/lanes/metriclane.h"

#include <cmath>

namespace leaseline::ui {

namespace {

void addAdvice(ChartContent& content, const EtcdSync& kind)
{
    content.objectives = {{kind.advised, "advised " + formatSeconds(kind.advised), Ink::Grey}};
}

void addQuotaOrStandIn(ChartContent& content, const Timeline& timeline)
{
    if (!timeline.hasSeen(Source::Etcd) && !timeline.family(metric::etcdStorageSize).series.empty()) {
        content = contentOfMetric(timeline, "etcd size, as the API server sees it",
                                  catalog::metricOf(metric::etcdStorageSize));
        return;
    }
    std::optional<double> smallest;
    for (const auto& [name, member] : timeline.etcd.members) {
        if (const auto quota = member.sizes.empty() ? std::nullopt : member.sizes.back().quotaBytes)
            smallest = std::min(*quota, smallest.value_or(*quota));
    }
    if (smallest && std::isfinite(*smallest))
        content.objectives = {{*smallest, "quota " + formatBytes(*smallest), Ink::Grey}};
}

void explainNoPeers(ChartContent& content, const Timeline& timeline)
{
    if (content.lines.empty() && timeline.hasSeen(Source::Etcd))
        content.whyEmpty = "none reported; etcd measures its peers every 30 s";
}

} // namespace

std::vector<LaneKind> etcdLanes()
{
    return {
        metricLane("etcd-fsync", "etcd WAL fsync, p99", metric::etcdFsync, Unit::Seconds,
                   [](ChartContent& content, const Timeline&) { addAdvice(content, walFsync); }),
        metricLane("etcd-commit", "etcd backend commit, p99", metric::etcdCommit, Unit::Seconds,
                   [](ChartContent& content, const Timeline&) { addAdvice(content, backendCommit); }),
        metricLane("etcd-peers", "etcd peer round trips", metric::etcdPeerRoundTrip, Unit::Seconds, explainNoPeers),
        metricLane("etcd-pending", "etcd proposals pending", {"etcd_proposals_pending"}, Unit::Count),
        metricLane("etcd-failed", "etcd proposals failed, a second", {"etcd_proposals_failed"}, Unit::Count),
        metricLane("etcd-size", "etcd size", metric::etcdSize, Unit::Bytes, addQuotaOrStandIn),
        metricLane("etcd-size-in-use", "etcd size in use", metric::etcdSizeInUse, Unit::Bytes),
        metricLane("etcd-has-leader", "etcd member has a leader", metric::etcdHasLeader, Unit::Count),
        metricLane("etcd-cpu", "etcd CPU, of one core", metric::etcdCpu, Unit::Share),
        metricLane("etcd-memory", "etcd memory", metric::etcdMemory, Unit::Bytes),
    };
}

} // namespace leaseline::ui
