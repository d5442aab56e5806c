#pragma once

#include "model/analysis/causes/bottlenecks.h"

namespace leaseline::report {

/// Gives a line for the terminal when an incident or a bottleneck has begun, or an incident's cause has become clearer.
class CauseNews {
public:
    /// Each with the time at which it began.
    std::vector<std::pair<Instant, QString>> take(const Timeline& timeline);

private:
    struct Told {
        QString id;
        QString target;
        Span span;
    };

    /// Notes it, and gives whether it is new.
    bool tell(Told now);

    std::vector<Told> m_told;
    Instant m_lookedAt;
};

} // namespace leaseline::report
