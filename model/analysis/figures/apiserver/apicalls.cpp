#include "model/analysis/figures/apiserver/apicalls.h"

#include "model/analysis/figures/proof/countloss.h"

namespace leaseline::analysis {

namespace {

qsizetype apiServersWithLease(const Timeline& timeline, Span range)
{
    // Each renews its Lease every 10 s. The Lease of one that is gone stays for an hour.
    constexpr Duration renewedWithin = 15s;
    return std::ranges::count_if(timeline.leadership.apiServerLeases, [&](const auto& entry) {
        const LeaseTrack& lease = entry.second;
        const auto renewal = std::ranges::lower_bound(lease.renewals, range.from - renewedWithin);
        return (lease.state == LeaseTrack::State::Held || lease.wasRenewedInSight()) && renewal != lease.renewals.end()
               && *renewal <= range.to + renewedWithin;
    });
}

/// For the counts, and for the quantiles.
std::pair<Proof, Proof> proofsOfCalls(const Timeline& timeline, Span range)
{
    std::pair<Proof, Proof> proofs;
    auto& [ofCount, ofQuantiles] = proofs;
    qsizetype counted = 0;
    for (const auto& [name, replica] : timeline.apiCalls.replicas) {
        if (samplesIn(replica.intervals, range).empty())
            continue;
        ++counted;
        const auto loss = countLossOf(replica.intervals, timeline, {Source::ApiServer, replica.route}, range);
        const Reason reason{Why::OutOfSight, {Source::ApiServer, replica.route}, loss.unseen};
        if (loss.unseen > 0s) {
            ofCount &= Proof::atLeast(reason);
            ofQuantiles &= Proof::none(reason);
        } else if (loss.atRestart) {
            ofCount &= Proof::atLeast(Why::CallsMissed);
        }
    }
    if (const auto known = apiServersIn(timeline, range).known; !known || *known > counted) {
        const Reason reason{.why = known ? Why::ApiServersUnseen : Why::ApiServersUncounted,
                            .count = known.value_or(0) - counted};
        ofCount = Proof::atLeast(reason);
        ofQuantiles = Proof::none(reason);
    }
    return proofs;
}

} // namespace

ApiServerSight apiServersIn(const Timeline& timeline, Span range)
{
    // One that answers at the front door and by its own route is one server.
    qsizetype atFrontDoor = 0;
    qsizetype byOwnRoute = 0;
    for (const auto& [name, replica] : timeline.apiCalls.replicas) {
        if (replica.firstAsked <= range.to
            && replica.lastAsked >= std::min(range.from, timeline.end)
                                        - (replica.intervals.empty() ? timeline.scrapeInterval(Source::ApiServer)
                                                                     : replica.intervals.back().span.length())
                                        - 5s)
            ++(replica.route == Target::apiMetrics().name ? atFrontDoor : byOwnRoute);
    }
    const qsizetype seen = std::max(atFrontDoor, byOwnRoute);
    const qsizetype routes =
        std::ranges::count_if(timeline.component(Source::ApiServer).routes,
                              [](const ScrapeRoute& route) { return route.kind != RouteKind::FrontDoor; });
    const auto shown = std::max(routes, apiServersWithLease(timeline, range));
    return {seen, shown > 0 ? std::optional(std::max(shown, seen)) : std::nullopt};
}

std::optional<ApiCallsSummary> apiCallsOf(const Timeline& timeline, Span range, Edges edges)
{
    const auto& all = timeline.apiCalls;
    std::map<size_t, metrics::Histogram> latencies;
    std::map<size_t, ApiCallFigures> calls;
    std::optional<Span> counted;
    Span farthest = range;
    const auto fartherFrom = [](Instant edge, Instant one, Instant other) {
        return std::chrono::abs(one - edge) > std::chrono::abs(other - edge) ? one : other;
    };
    for (const auto& [name, replica] : all.replicas) {
        const Span sampled = sampledRange(replica.intervals, range, edges);
        if (const auto intervals = endingIn(replica.intervals, sampled); !intervals.empty()) {
            farthest = {fartherFrom(range.from, sampled.from, farthest.from),
                        fartherFrom(range.to, sampled.to, farthest.to)};
            const Span own{intervals.front().span.from, sampled.to};
            counted = {std::min(counted.value_or(own).from, own.from), std::max(counted.value_or(own).to, own.to)};
        }
        for (const auto& [kind, histogram] : replica.latencies.sum(sampled)) {
            latencies[kind.toULong()] += histogram;
            calls[kind.toULong()];
        }
        const auto responses = replica.responses.sum(sampled);
        for (size_t outcome = 0; outcome < std::min(responses.size(), all.outcomes.size()); ++outcome) {
            if (responses[outcome] > 0)
                calls[all.outcomes[outcome].kind].responses[all.outcomes[outcome].statusCode] += responses[outcome];
        }
    }
    // Format 1 did not keep the labels that tell calls apart.
    if (!counted || all.kinds.empty())
        return std::nullopt;

    const auto [ofCount, ofQuantiles] = proofsOfCalls(timeline, range);
    ApiCallsSummary summary{.proof = ofCount, .proofOfQuantiles = ofQuantiles, .sampled = farthest};
    for (auto& [kind, each] : calls) {
        each.call = all.kinds[kind];
        if (const auto* objective = each.call.objective())
            each.limitSeconds = timeline.limitOf(*objective);
        each.own = all.ownCallsIn(each.call, *counted);
        const auto& latency = each.latency = latencies[kind];
        double answered = 0;
        for (const auto& [code, count] : each.responses)
            answered += count;
        each.figures["count"] = Measure::of(latency.isEmpty() ? answered : latency.count(), ofCount);
        for (const auto& [name, share] : quantiles)
            each.figures[name] = quantileOf(latency, share, ofQuantiles);
        (each.limitSeconds ? summary.calls : summary.otherCalls).push_back(std::move(each));
    }
    for (auto* list : {&summary.calls, &summary.otherCalls}) {
        std::ranges::sort(*list, std::less(), [](const ApiCallFigures& each) {
            return std::pair(-each.figures.at("p99").value.value_or(0) / each.limitSeconds.value_or(1),
                             each.call.labels());
        });
    }
    return summary;
}

Measures etcdRequestsOf(const Timeline& timeline, Span range)
{
    metrics::Histogram requests;
    std::optional<double> errors;
    for (const auto& [name, view] : timeline.etcd.byApiServers) {
        const Span sampled = sampledRange(timeline.apiCalls.replicas.at(name).intervals, range);
        requests += view.requests.sum(sampled)[{}];
        if (const auto counts = view.errors.sum(sampled); view.countsErrors)
            errors = errors.value_or(0) + (counts.empty() ? 0 : counts.front());
    }
    if (requests.isEmpty())
        return {};
    const auto [ofCount, ofQuantiles] = proofsOfCalls(timeline, range);
    return {{"count", Measure::of(requests.count(), ofCount)},
            {"errors", errors ? Measure::of(*errors, ofCount) : Measure()},
            {"p50", quantileOf(requests, 0.5, ofQuantiles)},
            {"p99", quantileOf(requests, 0.99, ofQuantiles)}};
}

} // namespace leaseline::analysis
