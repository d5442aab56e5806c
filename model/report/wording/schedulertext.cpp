#include "model/report/wording/schedulertext.h"

namespace leaseline::report {

QString describeLease(const analysis::SchedulerIdentity& scheduler)
{
    switch (scheduler.leaseEvidence) {
    case LeaseEvidence::Flag: return scheduler.lease + ", which its flags name";
    case LeaseEvidence::Holder: return scheduler.lease + ", which its pod holds";
    case LeaseEvidence::Name: return scheduler.lease + ", going by the name";
    case LeaseEvidence::Takeover: return scheduler.lease + ", which changed hands with its leader";
    case LeaseEvidence::None: break;
    }
    return scheduler.runsWithoutElection ? "none, as it runs without an election"
                                         : "not known; if it lies outside kube-system, pass --lease";
}

QString whyUnseen(const analysis::SchedulerIdentity& scheduler, const Timeline& timeline)
{
    const auto found = timeline.otherSchedulers.find(scheduler.key);
    if (found == timeline.otherSchedulers.end())
        return "no replica was found";
    return found->second.state.replicas.empty() ? "out of reach" : "";
}

} // namespace leaseline::report
