#include "ui/panels/leaseentries.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::ui {

namespace {

constexpr qsizetype termsShown = 5;
/// An API server renews every 10 s.
constexpr Duration identitySilence = 35s;

QString describeTerms(const Timeline& timeline, Stretch<Term> terms, Instant time)
{
    QStringList lines;
    for (auto term = terms.rbegin(); term != terms.rend() && lines.size() < termsShown; ++term)
        lines << QString("Term %1: %2, from %3 for %4")
                     .arg(QString::number(terms.rend() - term), term->host,
                          report::formatMoment(timeline, term->span.from),
                          formatDuration(std::min(term->span.to, time) - term->span.from));
    return lines.join('\n');
}

std::optional<Entry> entryOf(const Timeline& timeline, const LeaseTrack& lease, Instant time, bool isIdentity)
{
    const Stretch<Term> terms{
        lease.terms.begin(),
        std::ranges::upper_bound(lease.terms, time, {}, [](const Term& term) { return term.span.from; })};
    const auto renewal = std::ranges::upper_bound(lease.renewals, time);
    const bool isLeaderless =
        std::ranges::any_of(lease.leaderless, [&](Span span) { return span.from < time && time < span.to; });
    if (!isLeaderless && (terms.empty() || !terms.back().span.contains(time)))
        return std::nullopt;

    const auto name = isIdentity ? QString("API server") : report::shortLeaseName(lease.name);
    if (!timeline.healthOf({Source::Leases, lease.watch}).wasGoodAt(time))
        return Entry{lease.name, {}, Level::Neutral, name + " · unknown", "Our watch was down."};
    Entry entry{lease.name,
                {},
                isLeaderless ? Level::Bad : Level::Good,
                name + " · " + (isLeaderless ? "no leader" : terms.back().host)};
    if (renewal != lease.renewals.begin()) {
        // The first record came from a list, so it was written some time before we saw it.
        const auto age = time - *(renewal - 1);
        entry.body = (renewal - 1 == lease.renewals.begin() ? "not renewed for at least " + formatDuration(age)
                                                            : "renewed " + formatDuration(age) + " earlier");
        if (!isLeaderless && age > (isIdentity ? identitySilence : lease.longestNormalPause()))
            entry.level = Level::Warning;
    }
    if (!isIdentity)
        entry.body += " · lasts " + formatDuration(lease.duration) + '\n' + describeTerms(timeline, terms, time);
    return entry;
}

} // namespace

std::vector<Entry> leaseEntries(const Timeline& timeline, Instant time)
{
    std::vector<Entry> entries;
    for (const auto* leases : {&timeline.leadership.leases, &timeline.leadership.apiServerLeases}) {
        for (const auto& [name, lease] : *leases) {
            if (const auto entry = entryOf(timeline, lease, time, leases == &timeline.leadership.apiServerLeases))
                entries.insert(isSchedulerLease(name) ? entries.begin() : entries.end(), *entry);
        }
    }
    return entries;
}

} // namespace leaseline::ui
