#include "model/catalog/metricrows.h"
#include "model/catalog/scrapeindex.h"

namespace leaseline::catalog {

namespace {

/// Through 1.27 there is a series for each of etcd's endpoints, and later one for each etcd cluster. A Prometheus that
/// has a label of the same name puts `exported_` before the API server's.
bool labelStorage(metrics::SeriesKey& key)
{
    QByteArray storage;
    for (const char* label : {"endpoint", "exported_endpoint", "cluster", "exported_cluster", "storage_cluster_id"})
        storage += key.label(label);
    key.labels.push_back({"storage", storage});
    return true;
}

/// Each endpoint has a copy of the same database, so their sizes must not be added up. One that fails gives -1.
metrics::NamedValues largestStorage(const ScrapeIndex& index, metrics::Values values)
{
    double largest = 0;
    for (const auto& [storage, bytes] : index.sums(metric::etcdStorageSizes, values))
        largest = std::max(largest, bytes);
    return largest > 0 ? metrics::NamedValues{{{}, largest}} : metrics::NamedValues();
}

} // namespace

std::vector<Metric> etcdRows()
{
    using enum MetricType;
    using enum Derivation;
    using enum Scope;
    constexpr auto source = Source::Etcd;

    // clang-format off
    return {
        // The members' own. These names are the same from etcd 3.4 to 3.6.
        {.id = metric::etcdFsync, .source = source, .names = {"etcd_disk_wal_fsync_duration_seconds"},
         .type = Histogram, .derivation = P99, .scope = EachReplica, .unit = "seconds"},
        {.id = metric::etcdCommit, .source = source, .names = {"etcd_disk_backend_commit_duration_seconds"},
         .type = Histogram, .derivation = P99, .scope = EachReplica, .unit = "seconds"},
        // EtcdAnalysis draws its lines, since only it knows which host a peer's id stands for.
        {.id = metric::etcdPeerRoundTrip, .source = source, .names = {"etcd_network_peer_round_trip_time_seconds"},
         .type = Histogram, .labels = {"To"}, .scope = EachReplica, .unit = "seconds", .splitBy = "To",
         .keepsBuckets = false},
        {.id = metric::etcdActivePeers, .source = source, .names = {"etcd_network_active_peers"}, .type = Gauge,
         .labels = {"Remote"}, .scope = EachReplica, .splitBy = "Remote"},
        {.id = {"etcd_proposals_pending"}, .source = source, .names = {"etcd_server_proposals_pending"}, .type = Gauge,
         .derivation = Level, .scope = EachReplica, .unit = "proposals"},
        {.id = {"etcd_proposals_failed"}, .source = source, .names = {"etcd_server_proposals_failed_total"},
         .type = Counter, .derivation = Rate, .scope = EachReplica, .unit = "proposals/s"},
        {.id = metric::etcdSize, .source = source, .names = {"etcd_mvcc_db_total_size_in_bytes"}, .type = Gauge,
         .derivation = Level, .scope = EachReplica, .unit = "bytes"},
        {.id = metric::etcdSizeInUse, .source = source, .names = {"etcd_mvcc_db_total_size_in_use_in_bytes"},
         .type = Gauge, .derivation = Level, .scope = EachReplica, .unit = "bytes"},
        {.id = metric::etcdQuota, .source = source, .names = {"etcd_server_quota_backend_bytes"}, .type = Gauge,
         .derivation = Level, .scope = EachReplica, .unit = "bytes"},
        {.id = metric::etcdHasLeader, .source = source, .names = {"etcd_server_has_leader"}, .type = Gauge,
         .derivation = Level, .scope = EachReplica, .unit = "1 if so"},
        {.id = metric::etcdIsLeader, .source = source, .names = {"etcd_server_is_leader"}, .type = Gauge,
         .derivation = Level, .scope = EachReplica, .unit = "1 if so"},
        cpuRow(metric::etcdCpu, source),
        memoryRow(metric::etcdMemory, source),

        // Recorded, and not charted.
        {.id = metric::etcdLeadersSeen, .source = source, .names = {"etcd_server_leader_changes_seen_total"},
         .type = Counter},
        {.id = metric::etcdServerId, .source = source, .names = {"etcd_server_id"}, .type = Gauge,
         .labels = {"server_id"}, .splitBy = "server_id"},
        {.id = metric::etcdApplyingSnapshot, .source = source,
         .names = {"etcd_server_snapshot_apply_in_progress_total"}, .type = Gauge},
        // Early patch releases of 3.4 and 3.5 lack it.
        {.id = metric::etcdDefragmenting, .source = source, .names = {"etcd_disk_defrag_inflight"}, .type = Gauge},
        {.id = {"etcd_is_learner"}, .source = source, .names = {"etcd_server_is_learner"}, .type = Gauge},
        {.id = {"etcd_slow_applies"}, .source = source, .names = {"etcd_server_slow_apply_total"}, .type = Counter},
        {.id = {"etcd_heartbeat_failures"}, .source = source, .names = {"etcd_server_heartbeat_send_failures_total"},
         .type = Counter},
        // A gauge, despite its name. It stands still while etcd is frozen or has no quorum.
        {.id = {"etcd_proposals_committed"}, .source = source, .names = {"etcd_server_proposals_committed_total"},
         .type = Gauge},

        // The API server's view of etcd, beside `etcd_latency`. These two are from 1.28. The errors have no series
        // before the first one, so only the requests show that a release counts them.
        {.id = metric::etcdRequests, .source = Source::ApiServer, .names = {"etcd_requests_total"}, .type = Counter},
        {.id = metric::etcdRequestErrors, .source = Source::ApiServer, .names = {"etcd_request_errors_total"},
         .type = Counter, .derivation = Rate, .scope = EachReplica, .unit = "requests/s"},
        // From 1.28, from 1.26, and from 1.19.
        {.id = metric::etcdStorageSizes, .source = Source::ApiServer,
         .names = {"apiserver_storage_size_bytes", "apiserver_storage_db_total_size_in_bytes",
                   "etcd_db_total_size_in_bytes"},
         .type = Gauge, .labels = {"storage"}, .relabel = labelStorage, .splitBy = "storage"},
        {.id = metric::etcdStorageSize, .source = Source::ApiServer,
         .derivation = Level, .scope = EachReplica, .unit = "bytes", .compute = largestStorage},
    };
    // clang-format on
}

} // namespace leaseline::catalog
