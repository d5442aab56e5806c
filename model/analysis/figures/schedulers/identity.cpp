#include "model/analysis/figures/schedulers/identity.h"

namespace leaseline::analysis {

namespace {

using Identities = std::vector<SchedulerIdentity>;

QString lastPartOf(const QString& namespacedName)
{
    return namespacedName.section('/', -1);
}

SchedulerIdentity identityOf(const QString& key, const OtherScheduler& scheduler)
{
    const auto& replicas = scheduler.state.replicas;
    const auto any = [&](auto test) {
        return std::ranges::any_of(replicas, test, [](const auto& each) { return each.second; });
    };
    return {.key = key,
            .workload = scheduler.workload,
            .profiles = scheduler.scheduling.profiles,
            .lease = scheduler.lease,
            .leaseEvidence = scheduler.leaseEvidence,
            .runsWithoutElection =
                scheduler.lease.isEmpty() && any(&ReplicaState::hasWorked)
                && !any([](const ReplicaState& replica) { return replica.leaderStatus.has_value(); })};
}

/// A scheduler's metrics show its profiles. Where they don't, a name that its workload or its Lease bears is its own.
void addNamesOfPods(Identities& all, const Timeline& timeline)
{
    for (const auto& name : timeline.pods.otherNames) {
        const auto serves = [&](const SchedulerIdentity& each) { return each.profiles.contains(name); };
        if (timeline.scheduling.profiles.contains(name) || std::ranges::any_of(all, serves))
            continue;
        const auto namesake = std::ranges::find_if(all, [&](const SchedulerIdentity& each) {
            return each.profiles.isEmpty() && (lastPartOf(each.workload) == name || lastPartOf(each.lease) == name);
        });
        if (namesake != all.end())
            namesake->profiles << name;
        else
            all.push_back({.profiles = {name}});
    }
}

void addLeasesByName(Identities& all, const Timeline& timeline)
{
    for (const auto& [fullName, lease] : timeline.leadership.leases) {
        const auto name = lastPartOf(fullName);
        const auto namesake = std::ranges::find_if(all, [&](const SchedulerIdentity& each) {
            return each.profiles.contains(name) || lastPartOf(each.workload) == name;
        });
        // The descheduler has a Lease too, so "scheduler" must be a word of its own.
        const bool soundsLikeOne = name == u"scheduler" || name.endsWith(u"-scheduler");
        if ((namesake == all.end() && !soundsLikeOne) || isSchedulerLease(fullName)
            || std::ranges::count(all, fullName, &SchedulerIdentity::lease) > 0
            || (lease.state != LeaseTrack::State::Held && !lease.wasRenewedInSight()))
            continue;
        if (namesake == all.end()) {
            all.push_back({.lease = fullName, .leaseEvidence = LeaseEvidence::Name});
        } else if (namesake->key.isEmpty() && namesake->lease.isEmpty()) {
            namesake->lease = fullName;
            namesake->leaseEvidence = LeaseEvidence::Name;
        }
    }
}

} // namespace

std::vector<SchedulerIdentity> otherSchedulersOf(const Timeline& timeline)
{
    Identities all;
    for (const auto& [key, scheduler] : timeline.otherSchedulers)
        all.push_back(identityOf(key, scheduler));
    addNamesOfPods(all, timeline);
    addLeasesByName(all, timeline);
    QStringList taken{"default-scheduler"};
    for (auto& each : all) {
        const auto name = !each.profiles.isEmpty() ? each.profiles.first()
                          : !each.key.isEmpty()    ? lastPartOf(each.key)
                                                   : lastPartOf(each.lease);
        each.name =
            taken.contains(name) ? QString("%1 (%2)").arg(name, each.key.isEmpty() ? each.lease : each.key) : name;
        taken << name;
    }
    std::ranges::sort(all, {}, &SchedulerIdentity::name);
    return all;
}

} // namespace leaseline::analysis
