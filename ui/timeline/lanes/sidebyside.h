#pragma once

#include "model/report/verdicts/comparison.h"
#include "ui/timeline/lanes/lanestack.h"

namespace leaseline::ui {

enum class Alignment { Start, FirstFailover };

/// Two runs in two columns, on the same scales, with their times counted from a moment that they share.
class SideBySide {
public:
    /// A run without a failover is aligned on its start.
    SideBySide(std::shared_ptr<const report::Comparison> comparison, Alignment alignment);

    static bool canAlignOnFailover(const report::Comparison& comparison);

    /// On the shared axis, which starts with the run that starts first.
    Span whole() const { return {Instant(), Instant(m_length)}; }
    double leastHeight() const;
    /// The shared axis, in the column that is nearest to `x`.
    static TimeAxis axisAt(const QRectF& box, Span range, double x);
    void paint(QPainter& painter, const QRectF& box, Span range, const Theme& theme, bool isPage = false);

    /// What a column shows of its run, for that part of the shared axis.
    Scene sceneOf(size_t side, Span range) const;

private:
    std::shared_ptr<const report::Comparison> m_comparison;
    Alignment m_alignment;
    std::array<Instant, 2> m_origins;
    Duration m_lead = 0s;
    Duration m_length = 0s;
    std::array<LaneStack, 2> m_stacks;
};

} // namespace leaseline::ui
