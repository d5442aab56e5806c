#include "model/timeline/health.h"

namespace leaseline {

namespace {

/// A target whose first answer comes by this time counts as covered from the start of the run.
constexpr Instant firstAnswerDue{5s};

} // namespace

void Health::succeeded(Instant time)
{
    m_lastAnswer = time;
    if (isGood())
        return;
    const bool isFirst = isBlank();
    close(isFirst && time <= firstAnswerDue ? Instant() : time);
    m_good.push_back({m_since});
}

Gap Gap::of(const SourceFailed& failure)
{
    return {failure.target,   failure.cause,  {failure.since},  Inference::None, failure.detail,
            failure.nextStep, failure.status, failure.upstream, failure.reasons};
}

void Health::failed(Gap gap)
{
    m_lastFailure = gap;
    if (const auto* open = openGap(); open != nullptr && open->cause == gap.cause && open->target == gap.target) {
        // A later failure replaces the gap's detail if it knows more. The first one may have been under way when the
        // API server went down, and so could not tell that this was the cause. Or the cluster may give its reason only
        // later.
        const bool blamesUpstream = ++m_failuresInGap == 2 && gap.upstream && !open->upstream;
        const bool addsReason = gap.status == open->status && open->reasons.isEmpty() && !gap.reasons.isEmpty();
        if (blamesUpstream || addsReason || gap.cause == GapCause::Lagging) {
            gap.span = open->span;
            m_gaps.editLast() = gap;
        }
        return;
    }
    // A watch that falls behind again before it has caught up has one gap, with the latest reason.
    if (gap.cause == GapCause::Lagging && isGood() && gap.span.from <= m_since && laggedSince(m_since)) {
        m_good.pop_back();
        gap.span = {m_gaps.back().span.from};
        m_gaps.editLast() = gap;
        return;
    }
    close(gap.span.from);
    gap.span.from = m_since;
    m_gaps.push_back(gap);
    m_failuresInGap = 1;
}

void Health::explain(Gap gap)
{
    if (isGood())
        close(gap.span.from);
    else if (!m_good.empty())
        gap.span.from = m_good.back().to;
    withdrawGaps(gap.span.from);
    m_since = gap.span.from;
    failed(gap);
    // This keeps the next failure from replacing the explanation.
    m_failuresInGap = 2;
}

void Health::withdrawGaps(Instant since)
{
    while (!m_gaps.empty() && m_gaps.back().span.from >= since)
        m_gaps.pop_back();
}

bool Health::laggedSince(Instant time) const
{
    return !m_gaps.empty() && m_gaps.back().cause == GapCause::Lagging && m_gaps.back().span.to >= time;
}

bool Health::hadOutageAfter(Instant time) const
{
    return !m_gaps.empty() && m_gaps.back().cause != GapCause::Denied && m_gaps.back().cause != GapCause::NotExposed
           && m_gaps.back().span.to > time;
}

void Health::close(Instant time)
{
    m_since = std::max(m_since, time);
    if (isGood())
        m_good.editLast().to = m_since;
    if (openGap() == nullptr)
        return;
    m_gaps.editLast().span.to = m_since;
    if (m_gaps.back().span.length() == 0s)
        m_gaps.pop_back();
}

bool Health::wasGoodAt(Instant time) const
{
    const auto span = std::ranges::upper_bound(m_good, time, {}, &Span::to);
    return span != m_good.end() && span->from <= time;
}

Duration Health::covered(Span range) const
{
    Duration total = 0s;
    for (auto span = std::ranges::lower_bound(m_good, range.from, {}, &Span::to);
         span != m_good.end() && span->from < range.to; ++span)
        total += span->overlap(range);
    return total;
}

const Gap* Health::gapAt(Instant time) const
{
    const auto gap = std::ranges::upper_bound(m_gaps, time, {}, [](const Gap& each) { return each.span.to; });
    return gap != m_gaps.end() && gap->span.from <= time ? &*gap : nullptr;
}

std::vector<Span> Health::goodParts(Span span) const
{
    std::vector<Span> parts;
    for (auto good = std::ranges::upper_bound(m_good, span.from, {}, &Span::to);
         good != m_good.end() && good->from < span.to; ++good) {
        if (good->overlap(span) > 0s)
            parts.push_back({std::max(good->from, span.from), std::min(good->to, span.to)});
    }
    return parts;
}

} // namespace leaseline
