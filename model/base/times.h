#pragma once

#include <QString>

#include <algorithm>
#include <chrono>
#include <optional>

namespace leaseline {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;
using WallTime = std::chrono::sys_time<Duration>;

/// Steady time since the run began. It runs on through suspend and ignores steps of the wall clock.
struct RunEpoch {
    using duration = Duration;
};
using Instant = std::chrono::time_point<RunEpoch, Duration>;

/// The end of a span that has not ended.
inline constexpr Instant stillOpen = Instant::max();

struct Span {
    Instant from;
    Instant to = stillOpen;

    bool isOpen() const { return to == stillOpen; }
    Duration length() const { return to - from; }
    Instant middle() const { return from + length() / 2; }
    bool contains(Instant time) const { return from <= time && time <= to; }
    bool touches(const Span& other) const { return from <= other.to && other.from <= to; }
    Duration overlap(const Span& other) const
    {
        return std::max(Duration::zero(), std::min(to, other.to) - std::max(from, other.from));
    }
    bool operator==(const Span&) const = default;
};

inline double toSeconds(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

inline Duration fromSeconds(double seconds)
{
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// For QTimer: rounded up, and never negative.
inline std::chrono::milliseconds toTimeout(Duration duration)
{
    return std::chrono::ceil<std::chrono::milliseconds>(std::max(duration, Duration::zero()));
}

/// Keeps the microseconds, which Leases have and QDateTime drops. The text must name its time zone.
std::optional<WallTime> parseRfc3339(QStringView text);

/// In UTC, with milliseconds.
QString formatRfc3339(WallTime time);

/// `UTC`, or such as `UTC+01:00`.
QString nameOfOffset(Duration offset);

/// Reads Go's form, as kubectl does: `500ms`, `90s`, `1h30m`.
std::optional<Duration> parseDuration(QStringView text);

inline WallTime wallNow()
{
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

} // namespace leaseline
