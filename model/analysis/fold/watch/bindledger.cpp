#include "model/analysis/fold/watch/bindledger.h"

namespace leaseline::analysis {

void BindLedger::addCounted(Span scrape, double binds)
{
    if (binds > 0)
        m_counted.push_back({scrape, binds});
    match();
}

void BindLedger::addShown(Instant time, double binds)
{
    if (binds > 0)
        m_shown.push_back({{time, time}, binds});
    match();
}

void BindLedger::forgetShownBefore(Instant time)
{
    while (!m_shown.empty() && m_shown.front().span.to < time)
        m_shown.pop_front();
}

std::optional<Instant> BindLedger::unshownSince() const
{
    return m_counted.empty() ? std::nullopt : std::optional(m_counted.front().span.to);
}

void BindLedger::match()
{
    while (!m_counted.empty() && !m_shown.empty()) {
        auto& counted = m_counted.front();
        const double matched = std::min(counted.binds, m_shown.front().binds);
        if ((m_shown.front().binds -= matched) <= 0)
            m_shown.pop_front();
        if ((counted.binds -= matched) <= 0) {
            m_confirmedAt = counted.span.from;
            m_counted.pop_front();
        }
    }
}

} // namespace leaseline::analysis
