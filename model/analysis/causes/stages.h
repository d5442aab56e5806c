#pragma once

#include "model/analysis/causes/bottlenecks.h"

namespace leaseline::analysis {

// Each of these finds the bottlenecks of some stages in a span, with no regard to outages or to each other.
std::vector<Bottleneck> schedulerBottlenecksIn(const Timeline& timeline, Span span);
/// The controllers' limiter, fairness, webhooks and etcd's disk.
std::vector<Bottleneck> requestBottlenecksIn(const Timeline& timeline, Span span);
/// A full cluster, and slow starts.
std::vector<Bottleneck> nodeBottlenecksIn(const Timeline& timeline, Span span);

/// Splits items, which are in the order of their spans' ends, into the runs of those that pass. A run goes on through a
/// pause of that length.
template <typename Items, typename Passes>
auto runsOf(const Items& items, Duration longestPause, Passes passes)
{
    std::vector<std::vector<const std::ranges::range_value_t<Items>*>> runs;
    for (const auto& item : items) {
        if (!passes(item))
            continue;
        if (runs.empty() || item.span.from - runs.back().back()->span.to > longestPause)
            runs.emplace_back();
        runs.back().push_back(&item);
    }
    return runs;
}

template <typename Item>
Span spanOf(const std::vector<const Item*>& run)
{
    return {std::ranges::min(run, {}, [](const Item* item) { return item->span.from; })->span.from,
            run.back()->span.to};
}

/// The sum of a member over a run.
template <typename Item, typename Member>
double sumOf(const std::vector<const Item*>& run, Member member)
{
    double sum = 0;
    for (const auto* item : run)
        sum += double(std::invoke(member, *item));
    return sum;
}

/// A count for each second of a run. It leaves out the first item and the last, in which the limit held for only a part
/// of the time.
template <typename Item, typename Member>
double rateOf(std::vector<const Item*> run, Member count)
{
    if (run.size() > 3)
        run = {run.begin() + 1, run.end() - 1};
    return sumOf(run, count) / sumOf(run, [](const Item& item) { return toSeconds(item.span.length()); });
}

/// The same for a rate limit, without the highest and the lowest quarter. That leaves out the burst which a limiter
/// lets through at first.
template <typename Item, typename Member>
double steadyRateOf(std::vector<const Item*> run, Member count)
{
    const auto rate = [&](const Item* item) {
        return double(std::invoke(count, *item)) / toSeconds(item->span.length());
    };
    std::ranges::sort(run, {}, rate);
    const auto quarter = std::ssize(run) / 4;
    run = {run.begin() + quarter, run.end() - quarter};
    return sumOf(run, count) / sumOf(run, [](const Item& item) { return toSeconds(item.span.length()); });
}

} // namespace leaseline::analysis
