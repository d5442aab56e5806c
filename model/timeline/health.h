#pragma once

#include "model/observation/source.h"

#include <vector>

namespace leaseline::analysis {

/// A stretch without data, with one target and one cause.
struct Gap {
    Target target;
    GapCause cause = GapCause::Unreachable;
    QString detail;
    QString nextStep;
    int status = 0;
    bool upstream = false;
    Span span;
};

/// When one target gave data, and why it did not.
class Health {
public:
    void succeeded(Instant time);
    void failed(const SourceFailed& failure);
    /// It has turned out that all the failures since the last data had this one cause. They become one open gap.
    void explain(SourceFailed failure);
    /// Forgets the gaps that began at that time or later.
    void withdrawGaps(Instant since);
    /// Nobody is asking any more, so neither the data nor a gap goes on.
    void close(Instant time);

    const std::vector<Span>& good() const { return m_good; }
    const std::vector<Gap>& gaps() const { return m_gaps; }

    bool isGood() const { return !m_good.empty() && m_good.back().isOpen(); }
    const Gap* openGap() const { return !m_gaps.empty() && m_gaps.back().span.isOpen() ? &m_gaps.back() : nullptr; }

    bool wasGoodAt(Instant time) const;
    /// Null if there was none.
    const Gap* gapAt(Instant time) const;
    /// The parts of the span that have data.
    std::vector<Span> goodParts(Span span) const;
    /// The newest failure, whose detail may differ from that of its gap.
    const std::optional<SourceFailed>& lastFailure() const { return m_lastFailure; }

    /// When it last gave data, or proved that it had none to give.
    Instant lastAnswer() const { return m_lastAnswer; }
    /// Whether the newest gap is a `lagging` one, and lasted until that time or longer.
    bool laggedSince(Instant time) const;

    /// How much of the range has data.
    Duration covered(Span range) const;

private:
    std::vector<Span> m_good;
    std::vector<Gap> m_gaps;
    std::optional<SourceFailed> m_lastFailure;
    int m_failuresInGap = 0;
    /// The start of the present state. Nothing that is learned later reaches back before it.
    Instant m_since;
    Instant m_lastAnswer;
};

} // namespace leaseline::analysis
