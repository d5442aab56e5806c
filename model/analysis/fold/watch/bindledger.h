#pragma once

#include "model/base/times.h"

#include <deque>

namespace leaseline::analysis {

/// Matches the binds that the leader's metrics have counted with those that the pod watch has shown. A bind is stored
/// in the API server before the leader counts it, so one that is counted but not shown means that the watch is behind.
class BindLedger {
public:
    /// `scrape` runs from the request for the scrape that counted them to its response.
    void addCounted(Span scrape, double binds);
    void addShown(Instant time, double binds);
    /// Some binds are shown and never counted, such as the last ones of a leader that died. They must not be matched
    /// with later ones.
    void forgetShownBefore(Instant time);
    /// Call it when the watch will never show the binds that it has not shown yet.
    void forgetUnshown() { m_counted.clear(); }

    /// Of the binds that the watch has not shown yet, when the oldest was counted.
    std::optional<Instant> unshownSince() const;
    /// The time of the last scrape that counted new binds and whose binds the watch has all shown.
    std::optional<Instant> confirmedAt() const { return m_confirmedAt; }

private:
    struct Entry {
        Span span;
        double binds = 0;
    };

    void match();

    /// At most one of the two has entries.
    std::deque<Entry> m_counted;
    std::deque<Entry> m_shown;
    std::optional<Instant> m_confirmedAt;
};

} // namespace leaseline::analysis
