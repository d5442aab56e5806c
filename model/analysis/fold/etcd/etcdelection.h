#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// What one scrape of an etcd member says about the election.
struct ElectionReport {
    QString member;
    /// Its gauges were read at some moment in this span.
    Span read;
    bool isNewProcess = false;
    std::optional<Instant> processStarted;
    bool leads = false;
    bool hasLeader = false;
    /// How often its process has learned of a leader. That includes the first one, and the same one after a break.
    std::optional<qint64> leadersSeen;
};

/// Works out who leads etcd. No member names its leader, so there are two kinds of evidence:
///
/// - A member claims to lead. A new claim is an election, but a leader that was frozen repeats its old one.
/// - A follower's count of leaders rises. That is an election only if nobody in sight has kept the old leader, since a
///   follower that was cut off counts the same leader again.
class EtcdElection {
public:
    EtcdElection(const Timeline& timeline, EtcdLeadership& leadership)
        : m_timeline(timeline)
        , m_leadership(leadership)
    {
    }

    void add(const ElectionReport& report);
    /// Call it when members may have gone out of sight, so that their word is no longer waited for.
    void decide();

private:
    /// What has happened to a member between two of its scrapes.
    struct Step {
        Span span;
        /// When the earlier scrape came or the process started, whichever is later. Nothing for the first scrape of a
        /// process that is older than the run.
        std::optional<Instant> since;
        qint64 leadersSeen = 0;
        /// The same without a process's first leader, and without the changes that are known already.
        qint64 unexplained = 0;
        bool isRestart = false;
        bool ledBefore = false;
    };
    struct Member {
        ElectionReport last;
        /// When the scrape before `last` was asked for.
        Instant askedBefore;
        /// How many of the timeline's changes its count includes.
        size_t changesCounted = 0;
        /// Its last two scrapes show the same leader.
        bool keptLeader = false;
        std::optional<Instant> withoutLeaderSince;
        /// A rise of its count that no known change explains.
        std::optional<Step> rise;
        /// A claim that may be older than the present term, and so must be repeated.
        std::optional<Step> doubtfulClaim;
        /// Since when it has repeated the claim of a term that has ended.
        std::optional<Instant> deposedSince;
        /// The lengths of the lists of terms and of changes, when it was last known to lead.
        std::pair<size_t, size_t> whenLeading;
    };

    Step stepOf(const Member& member, bool isFirst, const ElectionReport& report) const;
    void noteBlindness(const Step& step, const ElectionReport& report);
    void addNewClaim(Member& member, Step step);
    void addRepeatedClaim(Member& member);
    void addFollower(Member& member, const Step& step);
    void decideRises();
    void decideLeaderless();

    void elect(Member& member, const Step& step);
    void addChange(Span span, const QString& to, bool isRestart = false);
    void confirm(Member& member);
    void beginTerm(Instant from, bool hasLeader);
    void endTerm(Instant earliest);
    void addUnseen(Span span);
    const Step* firstRise() const;
    bool isInSight(const QString& member) const { return m_timeline.healthOf({Source::Etcd, member}).isGood(); }
    const EtcdLeadership::Term* openTerm() const;
    bool isLed() const { return openTerm() != nullptr && openTerm()->hasLeader; }

    const Timeline& m_timeline;
    EtcdLeadership& m_leadership;
    std::map<QString, Member> m_members;
    /// The winner of the last election. Empty if it has not been seen to lead.
    QString m_leader;
    bool m_hasSteppedDown = false;
    /// When that election was first seen.
    Instant m_electionSeen;
    /// When its winner, or the followers of one that is out of sight, were last asked and still had it.
    Instant m_confirmed;
    Instant m_lastWithoutLeader;
};

} // namespace leaseline::analysis
