#pragma once

#include "model/base/times.h"

#include <deque>

namespace leaseline::analysis {

/// Sets the binds that the leader has counted against those that the pod watch has shown. A bind is in the API server
/// before the leader counts it, so one that is counted and not shown means that the watch is behind.
class BindLedger {
public:
    /// By a scrape that was asked for and answered in that span.
    void addCounted(Span scrape, double binds);
    void addShown(Instant time, double binds);
    /// Binds that were shown and never counted, as a leader's last ones are, must not cover for later ones.
    void forgetShownBefore(Instant time);
    /// The watch will never show what is outstanding.
    void writeOff() { m_counted.clear(); }

    /// When the oldest bind was counted that the watch has yet to show.
    std::optional<Instant> owedSince() const;
    /// The last time at which the watch is known to have shown every bind, with some among them that were new.
    std::optional<Instant> confirmedAt() const { return m_confirmedAt; }

private:
    struct Entry {
        Span span;
        double binds = 0;
    };

    void settle();

    /// At most one of the two has entries.
    std::deque<Entry> m_counted;
    std::deque<Entry> m_shown;
    std::optional<Instant> m_confirmedAt;
};

} // namespace leaseline::analysis
