#include "model/analysis/findings/finders.h"
#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::analysis {

namespace {

constexpr Duration largestOffset = 1500ms;
/// A slow API server makes a writer look behind too, but not by the same amount each time.
constexpr Duration steadiness = 250ms;

Symptom skewOf(const QString& host, const QString& message, Instant evidence)
{
    return {.target = host,
            .title = host + "'s clock is off",
            .message = message,
            .nextStep = "Check time synchronisation on " + host
                        + ", and on this workstation. Leaseline's durations are not affected.",
            .evidence = evidence};
}

} // namespace

Symptoms findClockSkew(const Timeline& timeline)
{
    std::map<QString, Symptom> byHost;
    for (auto change = timeline.leadership.changes.rbegin();
         change != timeline.leadership.changes.rend() && timeline.end - change->at < stillNews; ++change) {
        if (const auto& host = change->skewedHost; !host.isEmpty())
            byHost[host] = skewOf(host,
                                  QString("By their own clocks, %2 took the %3 lease before %1 last renewed it.")
                                      .arg(change->from, change->to, report::shortLeaseName(change->lease)),
                                  change->at);
    }
    // Every write is as old as a request is slow, when it reaches us.
    const auto& probes = timeline.series(metric::apiProbe, "readyz").points();
    const Duration wayToUs = probes.empty() ? 0s : fromSeconds(probes.back().value);
    for (const auto* leases : {&timeline.leadership.leases, &timeline.leadership.apiServerLeases}) {
        for (const auto& [name, lease] : *leases) {
            if (lease.state != LeaseTrack::State::Held || lease.clockOffsets.size() < 2
                || !timeline.healthOf({Source::Leases, lease.watch}).isGood())
                continue;
            const auto [least, most] = std::ranges::minmax(lease.clockOffsets);
            // Nothing but its clock can make a writer look ahead.
            if (least < largestOffset && (most + wayToUs > -largestOffset || most - least > steadiness))
                continue;
            const auto host = hostOfHolder(lease.holder);
            byHost[host] = skewOf(host,
                                  QString("%1 writes times in the %2 lease that are %3 %4 our clock.")
                                      .arg(host, report::shortLeaseName(name), formatDuration(std::chrono::abs(most)),
                                           most > 0s ? "ahead of" : "behind"),
                                  lease.lastRenewal());
        }
    }
    Symptoms symptoms;
    for (const auto& [host, symptom] : byHost)
        symptoms.push_back(symptom);
    return symptoms;
}

} // namespace leaseline::analysis
