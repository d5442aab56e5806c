#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// Whose word a run's figures of etcd are.
enum class EtcdView {
    /// Nothing of etcd was seen.
    None,
    /// No member was ever in sight, and the API servers' view stands in.
    ApiServer,
    Members,
};

EtcdView etcdViewOf(const Timeline& timeline);

/// What a summary says of etcd, beside its rows in the catalogue of figures.
struct EtcdSummary {
    EtcdView view = EtcdView::None;
    std::vector<EtcdLeadership::Change> changes;
    /// Whether that list is complete.
    Proof changesProof;
    /// At the end of the range. Nothing if that is unknown.
    std::optional<EtcdLeadership::Term> lastTerm;
    bool isQuotaOff = false;
};

EtcdSummary etcdSummaryOf(const Timeline& timeline, Span range);

/// `count`, `p50` and `p99`, of all members together.
Measures walFsyncOf(const Timeline& timeline, Span range);
Measures backendCommitOf(const Timeline& timeline, Span range);
/// The largest member's, at the end of the range. If the members are hidden, what the API servers last heard.
Measure etcdSizeOf(const Timeline& timeline, Span range);
/// The smallest of the members' quotas.
Measure etcdQuotaOf(const Timeline& timeline, Span range);
Measure etcdLeaderlessOf(const Timeline& timeline, Span range);
/// The time in which any API server's `/readyz` failed a check of etcd.
Measure etcdCheckFailedOf(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
