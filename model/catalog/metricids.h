#pragma once

#include <QString>

#include <string_view>

namespace leaseline {

/// Names a row of the catalogue of metrics, and the family of series that the row gives.
class MetricId {
public:
    constexpr MetricId(std::string_view text = {})
        : m_text(text)
    {
        // FNV-1a.
        for (const char byte : text)
            m_hash = (m_hash ^ quint8(byte)) * 0x100000001b3;
    }

    QString toString() const { return QString::fromLatin1(QByteArrayView(m_text)); }
    /// Ids are compared by a hash, because the fold looks up dozens for each scrape. The order means nothing.
    bool operator==(const MetricId& other) const { return m_hash == other.m_hash; }
    bool operator<(const MetricId& other) const { return m_hash < other.m_hash; }

private:
    std::string_view m_text;
    quint64 m_hash = 0xcbf29ce484222325;
};

} // namespace leaseline

/// The ids that code refers to. A metric that only has a lane needs none: both of its rows can spell its id.
namespace leaseline::metric {

inline constexpr MetricId processStart{"process_start"};
inline constexpr MetricId processCpu{"process_cpu"};
inline constexpr MetricId leaderGauge{"leader_gauge"};
inline constexpr MetricId buildInfo{"build_info"};

inline constexpr MetricId attemptLatency{"attempt_latency"};
inline constexpr MetricId attempts{"attempts"};
inline constexpr MetricId leaderThroughput{"leader_throughput"};
inline constexpr MetricId queues{"leader_queue"};
inline constexpr MetricId refusals{"refused_by"};
inline constexpr MetricId preemptions{"preemptions"};
inline constexpr MetricId extensionPoints{"extension_point_mean"};
inline constexpr MetricId algorithmLatency{"algorithm_latency"};
inline constexpr MetricId podLatency{"pod_latency"};
inline constexpr MetricId preemptionLatency{"preemption_latency"};
inline constexpr MetricId pluginTime{"plugin_time"};
inline constexpr MetricId schedulerLimiter{"scheduler_limiter_wait"};
inline constexpr MetricId schedulerCache{"scheduler_cache"};
inline constexpr MetricId cacheNodes{"cache_nodes"};
inline constexpr MetricId cachePods{"cache_pods"};
inline constexpr MetricId cacheBoundPods{"cache_bound_pods"};
inline constexpr MetricId schedulerMemory{"scheduler_memory"};
inline constexpr MetricId schedulerCpu{"scheduler_cpu"};

inline constexpr MetricId apiProbe{"api_probe"};
inline constexpr MetricId apiRequests{"api"};
inline constexpr MetricId apiResponses{"api_responses"};
inline constexpr MetricId apiRejections{"api_rejections"};
inline constexpr MetricId apiErrors{"api_errors"};
inline constexpr MetricId apiInFlight{"api_in_flight"};
inline constexpr MetricId apiCallLatency{"api_call_p99"};
inline constexpr MetricId etcdLatency{"etcd_latency"};
inline constexpr MetricId apiSlowestCall{"api_slowest_call_p99"};
inline constexpr MetricId apiReady{"api_ready"};
inline constexpr MetricId apiReplicaProbe{"api_replica_probe"};
inline constexpr MetricId apiSeatLimit{"api_seat_limit"};
inline constexpr MetricId apiQueueWait{"api_queue_wait_p99"};
inline constexpr MetricId apiRejectedByLevel{"api_rejected"};
inline constexpr MetricId apiWebhooks{"api_webhook_mean"};
inline constexpr MetricId controllerLimiter{"controller_limiter_wait"};
inline constexpr MetricId apiCpu{"api_cpu"};
inline constexpr MetricId apiMemory{"api_memory"};

inline constexpr MetricId controllerCpu{"controller_cpu"};
inline constexpr MetricId controllerMemory{"controller_memory"};

inline constexpr MetricId etcdFsync{"etcd_fsync_p99"};
inline constexpr MetricId etcdCommit{"etcd_commit_p99"};
inline constexpr MetricId etcdPeerRoundTrip{"etcd_peer_round_trip"};
inline constexpr MetricId etcdActivePeers{"etcd_active_peers"};
inline constexpr MetricId etcdSize{"etcd_size"};
inline constexpr MetricId etcdSizeInUse{"etcd_size_in_use"};
inline constexpr MetricId etcdQuota{"etcd_quota"};
inline constexpr MetricId etcdHasLeader{"etcd_has_leader"};
inline constexpr MetricId etcdIsLeader{"etcd_is_leader"};
inline constexpr MetricId etcdLeadersSeen{"etcd_leader_changes_seen"};
inline constexpr MetricId etcdServerId{"etcd_server_id"};
inline constexpr MetricId etcdApplyingSnapshot{"etcd_applying_snapshot"};
inline constexpr MetricId etcdDefragmenting{"etcd_defragmenting"};
inline constexpr MetricId etcdRequests{"api_etcd_requests"};
inline constexpr MetricId etcdRequestErrors{"api_etcd_errors"};
inline constexpr MetricId etcdStorageSizes{"api_etcd_sizes"};
inline constexpr MetricId etcdStorageSize{"api_etcd_size"};
inline constexpr MetricId etcdCpu{"etcd_cpu"};
inline constexpr MetricId etcdMemory{"etcd_memory"};

inline constexpr MetricId podWait{"pod_wait"};
inline constexpr MetricId podStartup{"pod_startup"};
inline constexpr MetricId podStartupParts{"pod_startup_p99"};
inline constexpr MetricId podStartRate{"pod_starts"};
inline constexpr MetricId podsInFlight{"pods_not_started"};
inline constexpr MetricId pendingReasons{"pending_reason"};
inline constexpr MetricId backlog{"backlog"};
inline constexpr MetricId backlogByClass{"backlog_by_class"};
inline constexpr MetricId throughput{"throughput"};
inline constexpr MetricId otherBacklog{"backlog_of"};
inline constexpr MetricId otherThroughput{"throughput_of"};
inline constexpr MetricId nodes{"nodes"};
inline constexpr MetricId nodeCpu{"node_cpu"};
inline constexpr MetricId nodeMemory{"node_memory"};

} // namespace leaseline::metric
