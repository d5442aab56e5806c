#include "model/analysis/fold/etcd/etcdelection.h"

namespace leaseline::analysis {

namespace {

/// A process's start is known only to about a second.
constexpr Duration startError = 1500ms;
/// A deposed leader steps down within two election timeouts, which are 1 s each by default.
constexpr Duration longestStaleClaim = 3s;

} // namespace

void EtcdElection::add(const ElectionReport& report)
{
    const auto [entry, isFirst] = m_members.try_emplace(report.member);
    auto& member = entry->second;
    const auto step = stepOf(member, isFirst, report);
    noteBlindness(step, report);
    // In the first round of scrapes, a member that is cut off may just have answered before the others.
    if (auto& terms = m_leadership.terms;
        !step.since && report.hasLeader && terms.size() == 1 && !terms.back().hasLeader
        && report.read.to - terms.back().span.from <= m_timeline.scrapeInterval(Source::Etcd))
        terms.pop_back();

    const bool isUnchanged = !report.isNewProcess && step.leadersSeen == 0;
    member.keptLeader = isUnchanged && member.last.hasLeader && report.hasLeader;
    if (report.hasLeader)
        member.withoutLeaderSince.reset();
    else if (!isUnchanged || !member.withoutLeaderSince)
        member.withoutLeaderSince = report.read.to;
    member.askedBefore = std::exchange(member.last, report).read.from;

    if (report.leads && step.ledBefore && isUnchanged) {
        addRepeatedClaim(member);
    } else {
        // A claim that was never repeated may have been a short term.
        if (const auto dropped = std::exchange(member.doubtfulClaim, std::nullopt))
            addUnseen({dropped->span.from, report.read.to});
        member.deposedSince.reset();
        report.leads ? addNewClaim(member, step) : addFollower(member, step);
    }
    if (!isUnchanged)
        member.changesCounted = m_leadership.changes.size();
    m_leadership.lastScrape = std::max(m_leadership.lastScrape, report.read.to);
    decide();
}

EtcdElection::Step EtcdElection::stepOf(const Member& member, bool isFirst, const ElectionReport& report) const
{
    const auto& last = member.last;
    Step step{.span = {isFirst ? m_confirmed : last.read.from, report.read.to},
              .since = isFirst ? std::nullopt : std::optional(last.read.to),
              .isRestart = report.isNewProcess && !isFirst,
              .ledBefore = last.leads};
    if (report.isNewProcess && report.processStarted > Instant()) {
        step.span.from = std::max(step.span.from, *report.processStarted - startError);
        step.since = std::max(step.since.value_or(Instant()), *report.processStarted - startError);
    }
    step.span.from = std::min(step.span.from, step.span.to);
    if (!step.since)
        return step;

    const qint64 before = report.isNewProcess ? 0 : last.leadersSeen.value_or(0);
    step.leadersSeen = std::max<qint64>(0, report.leadersSeen.value_or(before) - before);
    // A member that was frozen may give one more answer from before a change, so the change may be two scrapes old.
    const auto& changes = m_leadership.changes;
    const auto known =
        std::count_if(changes.begin() + qsizetype(std::min(member.changesCounted, changes.size())), changes.end(),
                      [&](const auto& change) { return change.span.to >= member.askedBefore; });
    step.unexplained = std::max<qint64>(0, step.leadersSeen - known - (before == 0 ? 1 : 0));
    return step;
}

/// While no member was in sight, only a count that has stood still proves that there was no election.
void EtcdElection::noteBlindness(const Step& step, const ElectionReport& report)
{
    const Span sinceLast{std::min(m_leadership.lastScrape, report.read.to), report.read.to};
    const bool wasBlind = m_timeline.healthOf(Source::Etcd).covered({sinceLast.from, report.read.from})
                          < report.read.from - sinceLast.from;
    if (!report.leadersSeen || (wasBlind && (report.isNewProcess || step.leadersSeen > 0)))
        addUnseen(sinceLast);
}

void EtcdElection::addNewClaim(Member& member, Step step)
{
    const auto* rise = firstRise();
    const bool isAfterLastElection = step.since >= m_electionSeen;
    if (m_leadership.terms.empty()) {
        m_leader = member.last.member;
        m_electionSeen = step.span.to;
        confirm(member);
        return;
    }
    if (!isAfterLastElection && m_leader.isEmpty() && isLed() && rise == nullptr) {
        // It is the leader that the followers have had.
        m_leader = m_leadership.terms.editLast().leader = member.last.member;
        if (auto& changes = m_leadership.changes; !changes.empty()) {
            changes.editLast().to = m_leader;
            changes.editLast().isRestart = step.isRestart && changes.back().from == m_leader;
        }
        confirm(member);
        return;
    }
    // If it was long out of sight, the others tell better when the old term ended.
    if (step.span.length() > 3 * m_timeline.scrapeInterval(Source::Etcd))
        step.span.from = std::clamp(rise != nullptr ? rise->span.from : m_confirmed, step.span.from, step.span.to);
    if (isAfterLastElection || m_leader.isEmpty() || m_leader == member.last.member)
        elect(member, step);
    else
        member.doubtfulClaim = step;
}

void EtcdElection::addRepeatedClaim(Member& member)
{
    const auto& report = member.last;
    if (member.doubtfulClaim) {
        if (!isLed() || !isInSight(m_leader))
            elect(member, *std::exchange(member.doubtfulClaim, std::nullopt));
        return;
    }
    if (report.member == m_leader) {
        confirm(member);
        return;
    }
    member.deposedSince = member.deposedSince.value_or(report.read.to);
    const auto [terms, changes] = member.whenLeading;
    auto& all = m_leadership.changes;
    if (report.read.from - *member.deposedSince < longestStaleClaim || terms > m_leadership.terms.size()
        || changes > all.size() || !std::all_of(all.begin() + qsizetype(changes), all.end(), [](const auto& each) {
               return each.to.isEmpty();
           }))
        return;
    // It has led all along. The followers that we took at their word had only been cut off from it.
    all.truncate(changes);
    m_leadership.terms.truncate(terms);
    m_leadership.terms.editLast().span.to = stillOpen;
    m_leader = report.member;
    for (auto& [name, each] : m_members)
        each.changesCounted = std::min(each.changesCounted, changes);
    confirm(member);
}

void EtcdElection::addFollower(Member& member, const Step& step)
{
    const auto& report = member.last;
    if (report.member == m_leader && !std::exchange(m_hasSteppedDown, true) && isLed())
        endTerm(m_confirmed);
    if (!report.hasLeader && !isLed())
        m_lastWithoutLeader = report.read.to;
    if (m_leadership.terms.empty()) {
        m_electionSeen = report.read.to;
        m_confirmed = report.read.from;
        if (report.hasLeader)
            beginTerm(report.read.from, true);
        return;
    }
    const bool hasFoundLeader =
        report.hasLeader && !isLed() && (step.leadersSeen > 0 || !step.since || (step.ledBefore && m_hasSteppedDown));
    if (step.unexplained > 0 && step.unexplained < step.leadersSeen && !step.isRestart)
        addUnseen(step.span);
    if (step.unexplained > 0 || hasFoundLeader)
        member.rise = member.rise.value_or(step);
    else if (member.keptLeader && !m_hasSteppedDown && !isLed() && firstRise() == nullptr)
        beginTerm(report.read.to, true);
    if (member.keptLeader && isLed() && firstRise() == nullptr && !isInSight(m_leader))
        m_confirmed = std::max(m_confirmed, member.askedBefore);
}

void EtcdElection::decide()
{
    decideRises();
    decideLeaderless();
    auto& since = m_leadership.undecidedSince;
    since = m_hasSteppedDown ? std::optional(m_confirmed) : std::nullopt;
    for (const auto& [name, member] : m_members) {
        for (const auto& sign : {member.rise, member.doubtfulClaim}) {
            if (sign)
                since = std::min(since.value_or(stillOpen), sign->span.from);
        }
    }
}

void EtcdElection::decideRises()
{
    const auto* first = firstRise();
    if (first == nullptr)
        return;
    const Step rise = *first;
    bool isAwaited = false;
    bool isDenied = false;
    for (const auto& [name, member] : m_members) {
        if (!isInSight(name) || member.rise)
            continue;
        const bool isLater = member.last.read.from >= rise.span.to;
        isAwaited = isAwaited || !isLater || member.doubtfulClaim;
        isDenied =
            isDenied || (isLater && member.keptLeader && isLed() && !member.doubtfulClaim && !member.deposedSince);
    }
    if (isDenied) {
        for (auto& [name, member] : m_members)
            member.rise.reset();
    } else if (!isAwaited) {
        addChange(rise.span, {});
        if (rise.unexplained > 1)
            addUnseen(rise.span);
    }
}

void EtcdElection::decideLeaderless()
{
    const auto& terms = m_leadership.terms;
    if (const auto* open = openTerm(); open != nullptr && !open->hasLeader)
        return;
    std::optional<Instant> since;
    for (const auto& [name, member] : m_members) {
        if (!isInSight(name))
            continue;
        if (!member.withoutLeaderSince || (!terms.empty() && member.last.read.from < terms.back().span.from))
            return;
        since = std::max(since, member.withoutLeaderSince);
        m_lastWithoutLeader = std::max(m_lastWithoutLeader, member.last.read.to);
    }
    if (since)
        beginTerm(*since, false);
}

void EtcdElection::elect(Member& member, const Step& step)
{
    // A leader counts only when somebody wins. So one that leads at both ends, and has counted two, has lost in
    // between.
    const bool wasAway = step.ledBefore && !step.isRestart && member.last.member == m_leader && step.leadersSeen > 1;
    if (wasAway)
        addChange(step.span, {});
    addChange(step.span, member.last.member, step.isRestart && member.last.member == m_leader);
    if (step.unexplained > (wasAway ? 2 : 1))
        addUnseen(step.span);
    member.changesCounted = m_leadership.changes.size();
    confirm(member);
}

void EtcdElection::addChange(Span span, const QString& to, bool isRestart)
{
    auto& changes = m_leadership.changes;
    span.to = std::max(span.to, changes.empty() ? Instant() : changes.back().span.to);
    changes.push_back({span, std::exchange(m_leader, to), to, isRestart});
    endTerm(span.from);
    beginTerm(span.to, true);
    m_hasSteppedDown = false;
    m_electionSeen = span.to;
    m_confirmed = span.from;
    for (auto& [name, member] : m_members) {
        if (std::exchange(member.rise, std::nullopt))
            member.changesCounted = changes.size();
    }
}

void EtcdElection::confirm(Member& member)
{
    if (!isLed())
        beginTerm(member.last.read.to, true);
    m_confirmed = member.last.read.from;
    member.deposedSince.reset();
    member.whenLeading = {m_leadership.terms.size(), m_leadership.changes.size()};
}

void EtcdElection::beginTerm(Instant from, bool hasLeader)
{
    auto& terms = m_leadership.terms;
    endTerm(from);
    // The first scrape stands for the start of the run, as it does for coverage.
    if (terms.empty() && m_timeline.healthOf(Source::Etcd).wasGoodAt(Instant()) && hasLeader)
        from = Instant();
    terms.push_back(
        {{terms.empty() ? from : std::max(from, terms.back().span.to)}, hasLeader, hasLeader ? m_leader : QString()});
}

void EtcdElection::endTerm(Instant earliest)
{
    if (const auto* open = openTerm()) {
        const Instant end = std::max({earliest, open->span.from, open->hasLeader ? earliest : m_lastWithoutLeader});
        m_leadership.terms.editLast().span.to = end;
    }
}

void EtcdElection::addUnseen(Span span)
{
    auto& unseen = m_leadership.unseen;
    for (; !unseen.empty() && unseen.back().to >= span.from; unseen.pop_back())
        span = {std::min(span.from, unseen.back().from), std::max(span.to, unseen.back().to)};
    unseen.push_back(span);
}

const EtcdElection::Step* EtcdElection::firstRise() const
{
    const Step* first = nullptr;
    for (const auto& [name, member] : m_members) {
        if (member.rise && (first == nullptr || member.rise->span.to < first->span.to))
            first = &*member.rise;
    }
    return first;
}

const EtcdLeadership::Term* EtcdElection::openTerm() const
{
    const auto& terms = m_leadership.terms;
    return !terms.empty() && terms.back().span.isOpen() ? &terms.back() : nullptr;
}

} // namespace leaseline::analysis
