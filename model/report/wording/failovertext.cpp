#include "model/report/wording/failovertext.h"

#include "model/base/text.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using analysis::Failover;

QString storyOf(const Failover& failover)
{
    using Kind = LeadershipChange::Kind;
    const auto& change = failover.change;
    const char* how = change.uncertainty                ? " lost the lease between two samples"
                      : change.kind == Kind::Unobserved ? " lost the lease while our watch was down or behind"
                      : change.kind == Kind::Expired    ? " stopped renewing"
                      : change.missedRenewals           ? " missed renewals, then released the lease"
                                                        : " released the lease";
    if (change.to.isEmpty())
        return change.from + how + "; nobody has taken over yet.";
    const char* warmth = !failover.standbyWasCold ? "" : *failover.standbyWasCold ? ", cold" : ", warm";
    const QString who = change.from != change.to      ? change.to
                        : change.newProcessOnSameHost ? "a new process there"
                                                      : "it";
    return change.from + how + "; " + who + " took over" + warmth + '.';
}

std::vector<std::pair<QString, QString>> figuresOf(const Failover& failover, const Timeline& timeline)
{
    using Phase = Failover::Phase;
    const bool goesOn = failover.phase != Phase::Over && !timeline.ended;
    const QString soFar = goesOn ? " so far" : "";
    const auto timeOr = [&](std::optional<Duration> duration, const QString& suffix = {}) -> QString {
        return duration ? formatDuration(*duration) + suffix : goesOn ? "not yet" : "unknown";
    };
    const QString ofRecovery = failover.recoveryProof.isExact() ? "" : goesOn ? soFar : " or more";
    const auto& renewal = failover.lastRenewal;
    std::vector<std::pair<QString, QString>> figures{
        {"Last renewal", renewal ? formatFineMoment(timeline, *renewal) : "unknown"},
        {"Without a leader", timeOr(failover.change.leaderless,
                                    failover.phase == Phase::Leaderless && goesOn                           ? soFar
                                    : failover.phase == Phase::Leaderless || failover.change.releasedUnseen ? " or more"
                                                                                                            : "")}};
    if (const auto& uncertainty = failover.change.uncertainty)
        figures.front() = {"Time is late by up to", formatDuration(*uncertainty)};
    if (!failover.hasAnatomy())
        return figures;
    if (!failover.whyNoRecovery)
        figures.insert(
            figures.end(),
            {{"First bind after takeover",
              failover.firstBind ? formatSeconds(toSeconds(*failover.firstBind)) : timeOr({})},
             {"Backlog peak", failover.backlogPeak ? counted(*failover.backlogPeak, "pod") + ofRecovery : "none yet"},
             {"Backlog drained in", timeOr(failover.drain)},
             {"Longest wait of a pod", timeOr(failover.longestWait, ofRecovery)}});
    else
        figures.emplace_back("Recovery", textOf(analysis::Reason{*failover.whyNoRecovery}));
    if (failover.standbyMemory)
        figures.emplace_back("Standby memory before", formatBytes(*failover.standbyMemory));
    return figures;
}

} // namespace leaseline::report
