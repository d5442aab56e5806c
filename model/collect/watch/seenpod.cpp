#include "model/collect/watch/seenpod.h"

#include "model/base/text.h"
#include "model/collect/watch/pendingreasons.h"
#include <algorithm>

namespace leaseline::collect {
namespace {

bool namesAClaim(const kube::Json& spec)
{
    return spec["resourceClaims"].at(0).exists()
           || std::ranges::any_of(spec["volumes"].items(), [](const kube::Json& volume) {
                  return volume["persistentVolumeClaim"].exists() || volume["ephemeral"].exists();
              });
}

bool haveAllRun(const kube::Json& containerStatuses)
{
    const auto containers = containerStatuses.items();
    return !containers.empty() && std::ranges::all_of(containers, [](const kube::Json& container) {
        return isExitOfARun(container["state"]["terminated"]["reason"].view());
    });
}

} // namespace

SeenPod SeenPod::of(const kube::Json& pod, bool withNames)
{
    const auto metadata = pod["metadata"];
    const auto spec = pod["spec"];
    const auto status = pod["status"];
    const auto phase = status["phase"].view();
    const auto scheduled = status["conditions"].ofType("PodScheduled");
    const auto scheduler = spec["schedulerName"];
    const bool isDefault = scheduler.view().empty() || scheduler.view() == "default-scheduler";
    SeenPod seen{.uid = PodKey(metadata["uid"].view()),
                 .schedulerName = isDefault ? QStringLiteral("default-scheduler") : scheduler.text(),
                 .hasClaims = namesAClaim(spec),
                 .hasNode = !spec["nodeName"].view().empty(),
                 .hasBegun = status["startTime"].exists() || (!phase.empty() && phase != "Pending"),
                 .isMirror = metadata["annotations"]["kubernetes.io/config.mirror"].exists()};
    if (metadata["deletionTimestamp"].exists()) {
        seen.state = State::Over;
    } else if (phase == "Succeeded" || phase == "Failed") {
        seen.state = State::Over;
        seen.end = phase == "Succeeded" || haveAllRun(status["containerStatuses"]) ? End::Ran : End::Failed;
    } else if (spec["schedulingGates"].at(0).exists()) {
        seen.state = State::Gated;
    } else if (!seen.hasNode && scheduled["status"].view() == "False"
               && scheduled["reason"].view() == "Unschedulable") {
        seen.state = State::Unschedulable;
        seen.reasons = reasonsIn(plainMessage(
            QString::fromUtf8(QByteArrayView(scheduled["message"].view()).toByteArray().left(4000)), 4000));
    }
    if (withNames) {
        constexpr size_t longestName = 253;
        seen.name.append(metadata["namespace"].view().substr(0, longestName))
            .append("/")
            .append(metadata["name"].view().substr(0, longestName));
        seen.node = spec["nodeName"].view().substr(0, longestName);
    }
    return seen;
}

} // namespace leaseline::collect
