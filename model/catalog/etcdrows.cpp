#include "model/catalog/metricrows.h"

namespace leaseline::catalog {

std::vector<Metric> etcdRows()
{
    using enum MetricType;
    using enum Derivation;
    using enum Scope;
    constexpr auto source = Source::Etcd;

    // clang-format off
    return {
        {.id = {"etcd_proposals_pending"}, .source = source, .names = {"etcd_server_proposals_pending"}, .type = Gauge,
         .derivation = Level, .scope = EachReplica, .unit = "proposals"},

        cpuRow(metric::etcdCpu, source),
        memoryRow(metric::etcdMemory, source),
    };
    // clang-format on
}

} // namespace leaseline::catalog
