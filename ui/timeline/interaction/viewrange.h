#pragma once

#include "model/base/times.h"

#include <QObject>

namespace leaseline::ui {

/// The part of a run that is shown, how it came to be, and the part that is selected. All views share one.
class ViewRange : public QObject {
    Q_OBJECT

public:
    /// As a length to follow: all of the run.
    static constexpr Duration wholeRun = 0s;
    static constexpr Duration shortest = 500ms;

    /// For a new run: follows its end, and forgets the history and the selection.
    void reset(Duration length);
    /// The run has grown. This sends no signal.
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
    /// A live run is followed again. In one that is over, the middle of the view stays.
    void choosePreset(Duration length);
    void show(Span span);

    // A run of these three is one step of the history, until `endGesture`.
    /// A factor below 1 zooms in. Without an anchor, a view that follows goes on following.
    void zoom(double factor, std::optional<Instant> anchor = {});
    void pan(Duration distance);
    void drag(Span span);
    void endGesture() { m_inGesture = false; }

    void back() { travel(m_past, m_future); }
    void forward() { travel(m_future, m_past); }

    const std::optional<Span>& selection() const { return m_selection; }
    /// Is cut to what has happened.
    void select(std::optional<Span> span);
    /// The selection, else what is shown and has happened.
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
