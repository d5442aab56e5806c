#include "ui/timeline/interaction/viewrange.h"

namespace leaseline::ui {

namespace {

constexpr size_t stepsKept = 200;

Duration scaled(Duration duration, double factor)
{
    return fromSeconds(toSeconds(duration) * factor);
}

} // namespace

void ViewRange::reset(Duration length)
{
    m_state = {length};
    m_past.clear();
    m_future.clear();
    m_selection.reset();
    m_inGesture = false;
}

void ViewRange::setRun(Instant end, bool isLive)
{
    m_end = end;
    m_isLive = isLive;
}

Span ViewRange::bounds() const
{
    return {Instant(), std::max(m_end, Instant(m_isLive ? 1min : 1s))};
}

Span ViewRange::shown() const
{
    if (m_state.fixed)
        return *m_state.fixed;
    if (m_state.followed == wholeRun)
        return bounds();
    const Instant to = std::max(m_end, std::min(Instant(m_state.followed), bounds().to));
    return {std::max(Instant(), to - m_state.followed), to};
}

void ViewRange::follow()
{
    select({});
    go({m_state.followed}, false);
}

void ViewRange::pause()
{
    if (m_isLive)
        go({m_state.followed, shown()}, false);
}

void ViewRange::choosePreset(Duration length)
{
    const Instant middle = shown().middle();
    const bool stays = m_state.fixed && !m_isLive && length != wholeRun && length < bounds().length();
    go(stays ? fixedAt({middle - length / 2, middle + length / 2}) : State{length}, false);
}

void ViewRange::show(Span span)
{
    go(fixedAt(span), false);
}

void ViewRange::zoom(double factor, std::optional<Instant> anchor)
{
    const auto now = shown();
    const Duration length =
        std::clamp(scaled(now.length(), std::clamp(factor, 1e-3, 1e3)), shortest, bounds().length());
    if (length == now.length())
        return;
    if (!anchor && isFollowing() && m_isLive) {
        go({length == bounds().length() ? wholeRun : length}, true);
        return;
    }
    const Instant still = std::clamp(anchor.value_or(now.middle()), now.from, now.to);
    const Instant from = still - scaled(still - now.from, toSeconds(length) / toSeconds(now.length()));
    drag({from, from + length});
}

void ViewRange::pan(Duration distance)
{
    drag({shown().from + distance, shown().to + distance});
}

void ViewRange::drag(Span span)
{
    if (const auto state = fixedAt(span); state.fixed != shown())
        go(state, true);
}

void ViewRange::select(std::optional<Span> span)
{
    if (span)
        span = Span{std::max(span->from, Instant()), std::min(span->to, m_end)};
    if (span && span->length() <= 0s)
        span.reset();
    if (std::exchange(m_selection, span) != span)
        emit selected();
}

Span ViewRange::subject() const
{
    return m_selection.value_or(Span{std::min(shown().from, m_end), std::min(shown().to, m_end)});
}

ViewRange::State ViewRange::fixedAt(Span span) const
{
    const Duration length = std::clamp(span.length(), shortest, bounds().length());
    if (length == bounds().length() && !m_isLive)
        return {};
    // Early in a live run the axis reaches past the data. Some data is kept in view, so that `subject` is never empty.
    const Instant latest = std::min(bounds().to - length, std::max(Instant(), m_end - shortest));
    const Instant from = std::clamp(span.from - (length - span.length()) / 2, Instant(), latest);
    return {m_state.followed, Span{from, from + length}};
}

void ViewRange::go(const State& state, bool isGesture)
{
    if (state == m_state)
        return;
    if (!isGesture || !m_inGesture)
        m_past.push_back(m_state);
    if (m_past.size() > stepsKept)
        m_past.erase(m_past.begin());
    m_future.clear();
    m_inGesture = isGesture;
    m_state = state;
    emit moved();
}

void ViewRange::travel(std::vector<State>& from, std::vector<State>& to)
{
    if (from.empty())
        return;
    to.push_back(std::exchange(m_state, from.back()));
    from.pop_back();
    m_inGesture = false;
    emit moved();
}

} // namespace leaseline::ui
