#include "model/phaselog/placement.h"

#include "model/base/text.h"

#include <QTimeZone>

#include <set>

namespace leaseline::phaselog {
namespace {

QDateTime dateTimeOf(WallTime time)
{
    return QDateTime::fromMSecsSinceEpoch(
        std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count(), QTimeZone::utc());
}

Duration offsetOf(const QTimeZone& zone, WallTime time)
{
    return std::chrono::seconds(zone.isValid() ? zone.offsetFromUtc(dateTimeOf(time)) : 0);
}

/// Reads a log's times, in the log's order.
class TimeReader {
public:
    TimeReader(const Timeline& timeline, const QTimeZone& zone)
        : m_timeline(timeline)
        , m_offsets{offsetOf(zone, timeline.clock.at(Instant())), offsetOf(zone, timeline.clock.at(timeline.end))}
        , m_year(dateTimeOf(timeline.clock.at(Instant())).date().year())
    {
    }

    Instant instantOf(const LogTime& time)
    {
        std::vector<Instant> readings;
        for (const int year : {m_year - 1, m_year, m_year + 1}) {
            const QDate date(time.hasYear ? time.date.year() : year, time.date.month(), time.date.day());
            for (const Duration offset : m_offsets) {
                const WallTime midnight(QDate(1970, 1, 1).daysTo(date.isValid() ? date : time.date) * 24h);
                readings.push_back(m_timeline.clock.find(midnight + time.timeOfDay - time.offset.value_or(offset)));
            }
        }
        // When summer time ends, an hour comes twice. A log goes forward, so it is the first that is not in the past.
        return m_last = std::ranges::min(readings, {}, [this](Instant reading) {
                   return std::tuple(std::max({Instant() - reading, reading - m_timeline.end, Duration::zero()}),
                                     reading < m_last, reading);
               });
    }

private:
    const Timeline& m_timeline;
    /// At the recording's start, and at its end.
    std::array<Duration, 2> m_offsets;
    int m_year;
    Instant m_last = Instant::min();
};

/// The roundest offset at which the first phase would start in the recording, or shortly before it.
Duration fittingOffset(Instant first, Duration used, const Timeline& timeline)
{
    const Duration latest = used + first.time_since_epoch() + 5min;
    for (const Duration step : {60min, 30min, 15min}) {
        const Duration rest = (latest % step + step) % step;
        if (Instant(rest - 5min) < timeline.end)
            return latest - rest;
    }
    return used;
}

Error errorForOutside(Instant first, const Timeline& timeline, const QTimeZone& zone, bool neededZone)
{
    const auto start = timeline.clock.at(Instant());
    const auto where = QString("No phase lies in the recording, which covers %1 to %2: the log's first starts at %3.")
                           .arg(formatRfc3339(start), formatRfc3339(timeline.clock.at(timeline.end)),
                                formatRfc3339(start + first.time_since_epoch()));
    const Duration used = offsetOf(zone, start);
    const Duration fitting = fittingOffset(first, used, timeline);
    if (!neededZone)
        return {where + " Check that both are of the same test."};
    return {QString("%1 Its times name no time zone, and were read as %2. ").arg(where, nameOfOffset(used))
            + (fitting != used && std::chrono::abs(fitting) <= 14h
                   ? "Give the zone of the machine that wrote it, which may be: --time-zone " + nameOfOffset(fitting)
                   : "Give the zone of the machine that wrote it with --time-zone, and check that both are of the same "
                     "test.")};
}

} // namespace

Result<Placement> placePhases(const std::vector<LoggedPhase>& phases, const Timeline& timeline, const QTimeZone& zone)
{
    // kube-burner's log has whole seconds, and its jobSummary.json has the same jobs more exactly.
    constexpr Duration sameStart = 1500ms;
    Placement placement;
    TimeReader reader(timeline, zone);
    std::vector<Span> spans;
    for (const auto& phase : phases) {
        const Instant from = reader.instantOf(phase.from);
        spans.push_back({from, phase.to ? std::max(reader.instantOf(*phase.to), from + 1ms) : stillOpen});
        placement.neededZone = placement.neededZone || !phase.from.offset;
    }
    std::set<qint64> matched;
    for (size_t index = 0; index < phases.size(); ++index) {
        const Span span = spans[index];
        // If the last phase has no end, it must not reach into a recording that began much later.
        const Instant lastKnown = !span.isOpen()             ? span.to
                                  : index + 1 < spans.size() ? spans[index + 1].from
                                                             : span.from + 10min;
        if (span.from >= timeline.end || lastKnown <= Instant()) {
            ++placement.outside;
            continue;
        }
        Mark mark{.time = std::max(span.from, Instant()), .text = phases[index].name, .phaseEnd = span.to};
        // Both are in time order, and two short steps may have one name. So each stored phase stands for only one.
        const auto known = std::ranges::find_if(timeline.marks, [&](const Mark& each) {
            return each.phaseEnd && each.text == mark.text && std::chrono::abs(each.time - mark.time) < sameStart
                   && !matched.contains(each.id);
        });
        const bool isNew = known == timeline.marks.end();
        if (!isNew)
            matched.insert(known->id);
        ++(isNew ? placement.added : placement.known);
        mark.id = isNew ? 0 : known->id;
        if (isNew || (known->phaseEnd == stillOpen && !span.isOpen()))
            placement.changed.push_back(mark);
    }
    if (placement.added + placement.known == 0)
        return errorForOutside(spans.front().from, timeline, zone, placement.neededZone);
    return placement;
}

} // namespace leaseline::phaselog
