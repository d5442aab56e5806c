#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

constexpr Duration largestOffset = 1500ms;
/// A slow API server makes a writer look behind too, but not by the same amount each time.
constexpr Duration largestJitter = 250ms;

} // namespace

Symptoms findClockSkew(const Timeline& timeline)
{
    std::map<QString, Symptom> byHost;
    for (auto change = timeline.leadership.changes.rbegin();
         change != timeline.leadership.changes.rend() && timeline.end - change->at < stillRecent; ++change) {
        if (const auto& host = change->skewedHost; !host.isEmpty())
            byHost[host] = {.target = host,
                            .evidence = evidence::TakeoverBeforeRenewal{.suspectedHost = host,
                                                                        .lease = change->lease,
                                                                        .previousHolder = change->from,
                                                                        .newHolder = change->to},
                            .evidenceAt = change->at};
    }
    // A write takes time to reach us, which makes its writer look behind by up to one round trip to the API server.
    const auto& probes = timeline.series(metric::apiProbe, "readyz").points();
    const Duration roundTrip = probes.empty() ? 0s : fromSeconds(probes.back().value);
    for (const auto* leases : {&timeline.leadership.leases, &timeline.leadership.apiServerLeases}) {
        for (const auto& [name, lease] : *leases) {
            if (lease.state != LeaseTrack::State::Held || lease.clockOffsets.size() < 2
                || !timeline.healthOf({Source::Leases, lease.watch}).isGood())
                continue;
            const auto [least, most] = std::ranges::minmax(lease.clockOffsets);
            // A delay can make a writer look behind, but never ahead. So only an offset behind ours must also be
            // steady.
            if (least < largestOffset && (most + roundTrip > -largestOffset || most - least > largestJitter))
                continue;
            const auto host = hostOfHolder(lease.holder);
            byHost[host] = {.target = host,
                            .evidence = evidence::ClockOffset{.host = host, .lease = name, .aheadOfUs = most},
                            .evidenceAt = lease.lastRenewal()};
        }
    }
    Symptoms symptoms;
    for (const auto& [host, symptom] : byHost)
        symptoms.push_back(symptom);
    return symptoms;
}

} // namespace leaseline::analysis
