#pragma once

#include "model/base/times.h"

#include <QObject>

namespace leaseline::ui {

/// The part of a run that is shown, the history of earlier views, and the part that is selected. All views share one.
class ViewRange : public QObject {
    Q_OBJECT

public:
    /// Given as the length to follow, this shows all of the run.
    static constexpr Duration wholeRun = 0s;
    static constexpr Duration shortest = 500ms;

    /// For a new run: follows its end, and forgets the history and the selection.
    void reset(Duration length);
    /// Call this when the run has grown. It emits no signal.
    void setRun(Instant end, bool isLive);

    /// All that can be shown. A young live run fills a minute from the left, then grows.
    Span bounds() const;
    Span shown() const;
    bool isLive() const { return m_isLive; }
    /// Whether the view moves with the run's end.
    bool isFollowing() const { return !m_state.fixed; }
    /// The length that is shown, or `wholeRun`.
    Duration length() const { return m_state.fixed ? m_state.fixed->length() : m_state.followed; }

    void follow();
    void pause();
    /// Shows this length. A live run is followed again, and in a finished run the middle of the view stays where it is.
    void choosePreset(Duration length);
    void show(Span span);

    // Consecutive calls of these three count as one step in the history, until `endGesture`.
    /// A factor below 1 zooms in. Without an anchor, a view that follows goes on following.
    void zoom(double factor, std::optional<Instant> anchor = {});
    void pan(Duration distance);
    void drag(Span span);
    void endGesture() { m_inGesture = false; }

    void back() { travel(m_past, m_future); }
    void forward() { travel(m_future, m_past); }

    const std::optional<Span>& selection() const { return m_selection; }
    /// The selection is clamped to the run.
    void select(std::optional<Span> span);
    /// The range that summaries and exports are about: the selection, or else the shown part of the run.
    Span subject() const;

signals:
    void moved();
    void selected();

private:
    struct State {
        Duration followed = wholeRun;
        std::optional<Span> fixed;

        bool operator==(const State&) const = default;
    };

    State fixedAt(Span span) const;
    void go(const State& state, bool isGesture);
    void travel(std::vector<State>& from, std::vector<State>& to);

    Instant m_end;
    bool m_isLive = false;
    State m_state;
    bool m_inGesture = false;
    std::vector<State> m_past;
    std::vector<State> m_future;
    std::optional<Span> m_selection;
};

} // namespace leaseline::ui
