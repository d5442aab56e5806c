#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

bool isEtcdMemberInSight(const Timeline& timeline, const QString& member)
{
    return timeline.healthOf({Source::Etcd, member}).isGood();
}

/// Whether a tick may still have to hear of something that a scrape showed at that time.
bool isEtcdNewsRecent(const Timeline& timeline, Instant time)
{
    return timeline.end - time < 30s + 2 * timeline.scrapeInterval(Source::Etcd);
}

} // namespace

Symptoms findEtcdSlowDisk(const Timeline& timeline)
{
    // One burst can fall into two intervals, however long they are.
    constexpr int fewestIntervals = 3;
    Symptoms symptoms;
    for (const auto& [name, member] : timeline.etcd.members) {
        const auto& slow = member.slowDisk;
        if (!slow || slow->intervals < fewestIntervals || !isEtcdNewsRecent(timeline, slow->span.to))
            continue;
        symptoms.push_back({.target = name,
                            .evidence = evidence::EtcdSlowDisk{name, slow->fsyncs.quantile(0.99),
                                                               slow->commits.quantile(0.99), slow->span.length()},
                            .evidenceAt = slow->span.to,
                            .mustLast = 10s,
                            .since = slow->span.from,
                            .until = slow->isOver || !isEtcdMemberInSight(timeline, name) ? slow->span.to : stillOpen});
    }
    return symptoms;
}

Symptoms findEtcdQuota(const Timeline& timeline)
{
    // The level of etcd's own alert.
    constexpr double nearlyUsed = 0.95;
    Symptoms symptoms;
    for (const auto& [name, member] : timeline.etcd.members) {
        if (member.sizes.empty() || !isEtcdMemberInSight(timeline, name))
            continue;
        const auto& size = member.sizes.back();
        if (size.quotaBytes && size.bytes >= nearlyUsed * *size.quotaBytes)
            symptoms.push_back({.target = name,
                                .evidence = evidence::EtcdQuota{name, size.bytes, *size.quotaBytes, member.bytesInUse},
                                .evidenceAt = timeline.healthOf({Source::Etcd, name}).lastAnswer(),
                                .mustLast = timeline.scrapeInterval(Source::Etcd) / 2});
    }
    return symptoms;
}

Symptoms findEtcdNoLeader(const Timeline& timeline)
{
    // A round of an election takes up to 2 s by default, and a split vote needs a second round.
    constexpr Duration longestElection = 5s;
    // etcd's own alert waits this long. A member that starts must find its peers, which may be starting too.
    constexpr Duration longestStart = 1min;
    Symptoms symptoms;
    for (const auto& [name, member] : timeline.etcd.members) {
        const auto& without = member.withoutLeader;
        if (!without || !isEtcdNewsRecent(timeline, without->span.to))
            continue;
        const Span span = without->span;
        const auto* term = timeline.etcd.leadership.termAt(span.middle());
        const bool othersHaveOne = term != nullptr && term->hasLeader;
        symptoms.push_back({.target = name,
                            .evidence = evidence::EtcdNoLeader{name, span.length(), othersHaveOne},
                            .evidenceAt = span.to,
                            .mustLast = without->isStarting ? longestStart : longestElection,
                            .since = span.from,
                            .until = without->isOver || !isEtcdMemberInSight(timeline, name) ? span.to : stillOpen});
    }
    return symptoms;
}

} // namespace leaseline::analysis
