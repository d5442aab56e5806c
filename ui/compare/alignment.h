#pragma once

#include "model/report/comparison/comparison.h"

namespace leaseline::ui {

/// The moment that compared runs share.
struct Alignment {
    enum class Kind { Start, FirstFailover, Phase };

    Kind kind = Kind::Start;
    QString phase;

    /// `the start`, `the first failover`, `the phase "ramp"`.
    QString name() const;
    /// Nothing if the run has no such moment in its range.
    std::optional<Instant> momentOf(const report::Comparison::Run& run) const;

    bool operator==(const Alignment&) const = default;
};

/// Those that all of the runs allow. The start comes first.
std::vector<Alignment> alignmentsOf(const report::Comparison& comparison);
/// The first failover if every run has one, else the start.
Alignment usualAlignmentOf(const report::Comparison& comparison);

/// The runs of a comparison on a shared axis, which starts with the run that starts first.
class AlignedRuns {
public:
    AlignedRuns(std::shared_ptr<const report::Comparison> comparison, Alignment alignment);

    const report::Comparison& comparison() const { return *m_comparison; }
    const Alignment& alignment() const { return m_alignment; }
    Span whole() const { return {Instant(), Instant(m_length)}; }
    /// Where the shared moment lies on the shared axis.
    Instant origin() const { return Instant(m_lead); }
    /// What to add to a time on the shared axis, to get that run's own.
    Duration shiftOf(size_t run) const { return m_moments.at(run) - origin(); }
    /// `+12 s`.
    QString offsetText(Instant time) const;
    /// The comparison of that part of the shared axis. It takes a summary of each run, so call it off the GUI thread.
    Result<std::shared_ptr<const report::Comparison>> narrowedTo(Span range) const;

private:
    std::shared_ptr<const report::Comparison> m_comparison;
    Alignment m_alignment;
    std::vector<Instant> m_moments;
    Duration m_lead = 0s;
    Duration m_length = 0s;
};

} // namespace leaseline::ui
