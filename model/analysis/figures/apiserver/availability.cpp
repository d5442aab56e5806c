#include "model/analysis/figures/apiserver/availability.h"

#include "model/analysis/figures/apiserver/outages.h"

#include <cmath>

namespace leaseline::analysis {
namespace {

struct Uptime {
    Duration up = 0s;
    Duration down = 0s;
    Duration longestOutage = 0s;
    Span outage{Instant::min(), Instant::min()};

    /// In time order.
    void addOutage(Span span, Span range)
    {
        outage = {outage.to >= span.from ? outage.from : span.from, span.to};
        down += span.overlap(range);
        if (span.overlap(range) > 0s)
            longestOutage = std::max(longestOutage, outage.overlap(range));
    }

    Duration unseenOf(Span range) const { return range.length() - up - down; }

    Measures measures(Span range, const Reason& ifUnseen) const
    {
        if (up + down == 0s)
            return {};
        const bool isWhole = unseenOf(range) < 100ms;
        // Rounded down, so that 1 means that there was no outage.
        const double share = down == 0s ? 1 : std::floor(1e4 * toSeconds(up) / toSeconds(up + down) + 1e-9) / 1e4;
        return {{"share", Measure::of(share, isWhole ? Proof() : Proof::none(ifUnseen))},
                {"longestOutageSeconds",
                 Measure::of(secondsRoundedUp(longestOutage), isWhole ? Proof() : Proof::atLeast(ifUnseen))}};
    }
};

/// With the last API server goes the port-forward to it. That it was down then shows in its restart.
bool wasDownUnseen(const ProcessHistory& process, Span unseen, const std::vector<FrontDoorOutage>& outages)
{
    return !unseen.isOpen() && std::ranges::any_of(process.restarts, [&](const Restart& restart) {
        return unseen.contains(restart.at);
    }) && std::ranges::any_of(outages, [&](const FrontDoorOutage& each) {
        return each.blame == FrontDoorOutage::Blame::Cluster && each.span.overlap(unseen) * 2 > unseen.length();
    });
}

} // namespace

Measures apiAvailabilityOf(const Timeline& timeline, Span range)
{
    Uptime uptime{.up = timeline.healthOf(Source::ApiServer).covered(range)};
    Duration ours = 0s;
    Duration unexplained = 0s;
    for (const auto& [span, blame] : frontDoorOutagesIn(timeline, range)) {
        if (blame == FrontDoorOutage::Blame::Cluster)
            uptime.addOutage(span, range);
        else
            (blame == FrontDoorOutage::Blame::OurLink ? ours : unexplained) += span.overlap(range);
    }
    const Duration unseen = uptime.unseenOf(range);
    const Why why = unexplained > 0s ? Why::OutageUnexplained : ours > 0s ? Why::LinkWasDown : Why::OutOfSight;
    return uptime.measures(range, {why, Target::only(Source::ApiServer),
                                   unexplained > 0s ? unexplained
                                   : ours > 0s      ? ours
                                                    : unseen});
}

std::map<QString, Measures> replicaAvailabilityOf(const Timeline& timeline, Span range)
{
    // A replica whose first answer comes by this time counts from the start of the run, as it does for coverage.
    constexpr Instant firstAnswerDue{5s};
    const auto outages = frontDoorOutagesIn(timeline, range);
    std::map<QString, Measures> all;
    for (const auto& [name, process] : timeline.component(Source::ApiServer).processes) {
        Uptime uptime;
        for (const auto& each : process.readiness) {
            const bool isFirst = &each == &process.readiness.front() && each.span.from < firstAnswerDue;
            const Span span{isFirst ? Instant() : each.span.from, each.span.to};
            if (each.readiness == Readiness::Ready)
                uptime.up += span.overlap(range);
            else if (each.readiness != Readiness::Unseen || wasDownUnseen(process, span, outages))
                uptime.addOutage(span, range);
        }
        if (auto measures =
                uptime.measures(range, {Why::OutOfSight, {Source::ApiServer, name}, uptime.unseenOf(range)});
            !measures.empty())
            all[name] = std::move(measures);
    }
    return all;
}

} // namespace leaseline::analysis
