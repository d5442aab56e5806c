#pragma once

#include "model/base/times.h"

#include <vector>

namespace leaseline::analysis {

/// What the workstation's clock read at each moment of the run, steps included.
class WallClock {
public:
    void add(Instant time, WallTime wall);

    WallTime at(Instant time) const;
    /// The first moment at which the clock read this or later. It may lie outside the run.
    Instant find(WallTime wall) const;

private:
    struct Setting {
        Instant from;
        Duration offset;
    };

    std::vector<Setting> m_settings;
};

} // namespace leaseline::analysis
