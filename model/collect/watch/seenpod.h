#pragma once

#include "model/collect/watch/podkey.h"
#include "model/kube/json.h"

#include <QStringList>

#include <deque>
#include <string>

namespace leaseline::collect {

/// The few fields of a pod that matter to the backlog and to its start-up.
struct SeenPod {
    /// `Over` is a pod that is being deleted, or has succeeded or failed.
    enum class State { Waiting, Unschedulable, Gated, Over };
    /// What a pod that is `Over` has come to. `Ran` is one whose containers all started, whatever their exit codes.
    enum class End { Deleted, Failed, Ran };

    PodKey uid;
    QString schedulerName;
    State state = State::Waiting;
    /// It names a resource claim or a volume claim.
    bool hasClaims = false;
    bool hasNode = false;
    /// A kubelet has reported on it, so it was not created just now.
    bool hasBegun = false;
    /// It only stands for a static pod, which ran before it existed.
    bool isMirror = false;
    End end = End::Deleted;
    /// For an unschedulable pod, as `reasonsIn` gives them.
    QStringList reasons;
    /// `NAMESPACE/NAME`, and the node's name. Both are empty unless they were asked for.
    std::string name;
    std::string node;

    static SeenPod of(const kube::Json& pod, bool withNames = false);
};

/// A list may have 150,000 pods. This never holds them twice, and frees its memory as they are taken.
using PodList = std::deque<SeenPod>;

/// Whether a container that has terminated for this reason ran. One that could not be started, or that the kubelet has
/// lost, is `terminated` too, with a reason of its own.
inline bool isExitOfARun(std::string_view reason)
{
    return reason == "Completed" || reason == "Error" || reason == "OOMKilled";
}

} // namespace leaseline::collect
