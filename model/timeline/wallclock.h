#pragma once

#include "model/base/times.h"
#include "model/timeline/storage/history.h"

#include <QTimeZone>

namespace leaseline {

/// What the workstation's clock read at each moment of the run, steps included.
class WallClock {
public:
    void add(Instant time, WallTime wall);

    WallTime at(Instant time) const;
    /// The first moment at which the clock read this or later. It may lie outside the run.
    Instant find(WallTime wall) const;

    /// The zone in which people read times. Scripts always get UTC.
    void setZone(const QTimeZone& zone) { m_zone = zone; }
    /// The same as `at`, shifted by the zone's offset, so that formatting it as UTC gives the zone's digits.
    WallTime shownAt(Instant time) const;
    /// `UTC`, or such as `UTC+01:00`.
    QString zoneAt(Instant time) const;

private:
    struct Setting {
        Instant from;
        Duration offset;
    };

    History<Setting> m_settings;
    /// Invalid for UTC.
    QTimeZone m_zone;
};

} // namespace leaseline
