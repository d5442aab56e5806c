#pragma once

#include "model/analysis/fold/etcd/etcdelection.h"
#include "model/catalog/scrapeindex.h"

namespace leaseline::analysis {

/// One scrape of an etcd member or of an API server.
struct EtcdReading {
    /// Its name in `ComponentState::processes`.
    QString replica;
    const catalog::ScrapeIndex& index;
    metrics::Values values;
    /// The values were read at some moment in this span.
    Span read;
    /// Of the counters, over `interval`. The first scrape of a process that is older than the run has none.
    std::optional<metrics::Values> increase;
    EtcdMember::Interval interval;
    bool isNewProcess = false;
    std::optional<Instant> processStarted;
};

/// Keeps what is particular to etcd: who leads, each member's disk and size, and the API servers' view of it.
class EtcdAnalysis {
public:
    EtcdAnalysis(const Timeline& timeline, Etcd& etcd, FamilyWriter families)
        : m_timeline(timeline)
        , m_etcd(etcd)
        , m_families(families)
    {
    }

    void addMember(const EtcdReading& reading);
    /// Call it after the same scrape has been added to `Timeline::apiCalls`.
    void addApiServer(const EtcdReading& reading);
    void tick() { m_election.decide(); }

private:
    void addElection(EtcdMember& member, const EtcdReading& reading);
    void addCutOffs(const EtcdReading& reading);
    void chartPeers(const EtcdReading& reading);

    const Timeline& m_timeline;
    Etcd& m_etcd;
    FamilyWriter m_families;
    EtcdElection m_election{m_timeline, m_etcd.leadership};
    /// The members' names, by their ids.
    std::map<QString, QString> m_names;
};

} // namespace leaseline::analysis
