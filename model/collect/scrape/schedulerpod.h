#pragma once

#include "model/kube/json.h"

#include <QString>

namespace leaseline::collect {

/// What a pod's object says of the scheduler that it may belong to.
struct SchedulerPod {
    /// It runs a build of kube-scheduler, and the search for the default scheduler would not find it.
    bool isOfOtherScheduler = false;
    /// The name of its Deployment or other owner, or of its static manifest. Outside the control plane's namespace, it
    /// starts with `NAMESPACE/`.
    QString workload;
    /// A label selector that matches its replicas too, also those of a later revision. Empty if it has no labels.
    QString siblingSelector;
    /// The `namespace/name` of the Lease that its flags name, if they name one.
    QString lease;

    bool operator==(const SchedulerPod&) const = default;
};

/// Goes by the container's program, its image, or a probe of kube-scheduler's own port. A name with "scheduler" in it
/// is no evidence, since operators and job queues have such names too.
bool runsKubeScheduler(const kube::Json& container);

/// `command` is that of the pod's main container.
SchedulerPod schedulerPodOf(const kube::Json& pod, const QString& command);

} // namespace leaseline::collect
