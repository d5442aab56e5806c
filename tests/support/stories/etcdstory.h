#pragma once

#include "tests/support/stories/story.h"

namespace leaseline::test {

/// An etcd process as a test imagines it.
struct EtcdProcess {
    QString host;
    /// If set, it is not scraped, and this is why.
    std::optional<GapCause> silence;
    /// In seconds of the run; negative if before it.
    double startedAt = -1000;
    bool leads = false;
    bool hasLeader = true;
    int leadersSeen = 1;
    /// What it does between two scrapes: so many syncs of each kind under 4 ms, and so many of 0.5 to 1 s.
    int quickSyncs = 10;
    int slowSyncs = 0;
    double bytes = 8'069'120;
    double bytesInUse = 4e6;
    double quota = 0x1p31;
    /// More lines for its scrapes.
    QByteArray more;

    int quickSoFar = 0;
    int slowSoFar = 0;
};

/// A run that scrapes the members cp-1, cp-2 and so on, of which the first leads. In each round they answer 0.1 s
/// apart, in that order, and each scrape takes 10 ms.
class EtcdStory : public Story {
public:
    /// With a period other than 2 s, a Prometheus does the scraping.
    explicit EtcdStory(int members = 3, int period = 2);

    /// Counts from 1.
    EtcdProcess& member(int number) { return m_members.at(size_t(number - 1)); }
    /// Makes each round of scrapes that begins before that time.
    EtcdStory& scrapeUntil(double seconds);
    /// Every member that is not dead or frozen learns of it.
    EtcdStory& elect(int winner);
    /// A new process starts now, and finds a leader.
    EtcdStory& restart(int number);

    /// `cp-1>cp-2 8.1-10.1`, with `?` for a member that is unknown, and the span in which the change lies.
    QStringList changes() const;

private:
    void scrapeMember(EtcdProcess& process);

    std::vector<EtcdProcess> m_members;
    int m_period;
    int m_nextRound = 0;
};

/// A scrape of that process, which also counts its syncs.
Scraped scrapeOf(EtcdProcess& process, double seconds);

} // namespace leaseline::test
