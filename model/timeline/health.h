#pragma once

#include "model/observation/target.h"
#include "model/timeline/storage/history.h"

#include <vector>

namespace leaseline {

/// What the analysis has concluded, for a gap that no collector reported.
enum class Inference {
    None,
    SlowFirstList,
    /// Leaseline itself was suspended or stopped.
    Asleep,
    /// The kubelet is replacing the replica's static pod.
    PodReplaced,
    OnlyStandbys,
    // Each of the rest shows that a watch is behind the cluster.
    LateHeartbeat,
    LateRenewals,
    LatePodCreations,
    /// The leader has counted binds that the pod watch has not shown.
    UnshownBinds,
    /// The Lease watch is behind, and all watches share one way to the API server.
    LeasesBehind,
};

/// A stretch without data, with one target and one cause.
struct Gap {
    Target target;
    GapCause cause = GapCause::Unreachable;
    Span span;
    Inference inference = Inference::None;
    /// As the collector reported them, and empty for an inference. To show a gap, use `detailOf` and `nextStepOf`.
    QString detail;
    QString nextStep;
    int status = 0;
    bool upstream = false;
    QStringList reasons;

    /// It is open, and starts at the failure's `since`.
    static Gap of(const SourceFailed& failure);
};

/// When one target gave data, and why it did not.
class Health {
public:
    void succeeded(Instant time);
    /// The gap is an open one. It continues the present gap if that has the same cause.
    void failed(Gap gap);
    /// The target has never given data, and we can do without it. So this is its last failure, and no gap.
    void noteOutOfReach(const Gap& failure) { m_lastFailure = failure; }
    /// It has turned out that all the failures since the last data had this one cause. They become one open gap.
    void explain(Gap gap);
    /// Forgets the gaps that began at that time or later.
    void withdrawGaps(Instant since);
    /// Nobody is asking any more, so neither the data nor a gap goes on.
    void close(Instant time);
    /// Nobody asked in that span. The data ends at its start, and no later failure reaches back into it.
    void skip(Span span)
    {
        close(span.from);
        close(span.to);
    }

    const History<Span>& good() const { return m_good; }
    const History<Gap>& gaps() const { return m_gaps; }

    bool isGood() const { return !m_good.empty() && m_good.back().isOpen(); }
    /// It has neither data nor a gap.
    bool isBlank() const { return m_good.empty() && m_gaps.empty(); }
    const Gap* openGap() const { return !m_gaps.empty() && m_gaps.back().span.isOpen() ? &m_gaps.back() : nullptr; }

    bool wasGoodAt(Instant time) const;
    /// Null if there was none.
    const Gap* gapAt(Instant time) const;
    /// The parts of the span that have data.
    std::vector<Span> goodParts(Span span) const;
    /// The newest failure by itself. Its start and its detail may differ from those of the gap that it continues.
    const std::optional<Gap>& lastFailure() const { return m_lastFailure; }

    /// The time of its last data or, for a quiet watch, of its last heartbeat.
    Instant lastAnswer() const { return m_lastAnswer; }
    /// Whether the newest gap is a `lagging` one, and lasted until that time or longer.
    bool laggedSince(Instant time) const;

    /// Whether the newest gap lasted beyond that time and was an outage, which `denied` and `not-exposed` are not.
    bool hadOutageAfter(Instant time) const;
    /// How much of the range has data.
    Duration covered(Span range) const;

private:
    History<Span> m_good;
    History<Gap> m_gaps;
    std::optional<Gap> m_lastFailure;
    int m_failuresInGap = 0;
    /// When the present gap or stretch of data began. A failure that is reported later cannot start before this.
    Instant m_since;
    Instant m_lastAnswer;
};

} // namespace leaseline
