#include "ui/window/dashboard.h"

#include "model/report/formats/runreport.h"
#include "model/report/wording/wording.h"
#include "ui/panels/markeditor.h"
#include "ui/panels/tilerow.h"
#include "ui/window/notices.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace leaseline::ui {

using report::Event;

Dashboard::Dashboard(Session& session, Preferences& preferences)
    : m_session(session)
    , m_preferences(preferences)
    , m_markEditor(new MarkEditor)
    , m_tiles(new TileRow(preferences.theme()))
    , m_view(new TimelineView(preferences.theme(), m_range))
    , m_gestures(new Gestures(*m_view, m_range))
    , m_side(new SidePanel(preferences.theme(), m_range))
    , m_splitter(new QSplitter)
{
    m_splitter->addWidget(m_view);
    m_splitter->addWidget(m_side);
    m_splitter->setSizes({1220, 340});
    m_splitter->restoreState(preferences.values().splitter);
    m_splitter->setHandleWidth(8);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setStretchFactor(0, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(9);
    column->addWidget(m_markEditor);
    column->addWidget(m_tiles);
    column->addWidget(m_splitter, 1);
    setFocusProxy(m_view);

    m_view->arrange(lanes());
    connect(&preferences, &Preferences::changed, this, [this] { m_view->arrange(lanes()); });
    connect(m_gestures, &Gestures::arranged, this, [this](const Arrangement& arranged) {
        m_preferences.change([&](Preferences::Values& values) { values.lanes = arranged; });
    });
    connect(m_view, &TimelineView::cursorMoved, this, [this] { m_side->showMoment(m_view->cursorTime()); });
    connect(&m_range, &ViewRange::selected, this, [this] {
        if (m_range.selection())
            m_side->showTab(SidePanel::Range);
    });

    const auto editSelected = [this] {
        if (const auto mark = selectedMark())
            editMark(*mark);
    };
    connect(m_side, &SidePanel::eventChosen, this, &Dashboard::goTo);
    connect(m_side, &SidePanel::eventActivated, this, editSelected);
    connect(m_gestures, &Gestures::flagClicked, this, &Dashboard::chooseFlag);
    connect(m_gestures, &Gestures::flagDoubleClicked, this, editSelected);
    connect(m_markEditor, &MarkEditor::edited, &session, &Session::putMark);
    connect(m_markEditor, &MarkEditor::closed, m_view, qOverload<>(&QWidget::setFocus));
    // What was typed is not lost when it can't be stored.
    connect(&session, &Session::markFailed, this, [this](const Mark& mark) {
        if (!mark.text.isEmpty())
            editMark(mark);
    });
}

Dashboard::~Dashboard()
{
    // The views in it refer to `m_range`, so they must be deleted before that member.
    delete m_splitter;
}

void Dashboard::refresh()
{
    const auto placeholder = placeholderOf(m_session);
    const auto timeline = placeholder ? std::make_shared<const Timeline>() : m_session.feed()->snapshot();
    m_range.setRun(timeline->end, !placeholder && m_session.feed()->isLive());
    // A pinned cursor that has scrolled out of the live view is released. Otherwise the panels and the next mark would
    // stay at a time that is out of sight.
    if (const auto pin = m_view->pinnedTime();
        pin && m_range.isLive() && m_range.isFollowing() && *pin < m_range.shown().from)
        m_view->pinCursor({});
    if (placeholder)
        m_view->showMessage(placeholder->first, placeholder->second);
    else
        m_view->showTimeline(timeline);
    if (std::exchange(m_requests, timeline->run.metricRequests) != m_requests)
        m_view->arrange(lanes());
    m_tiles->showTimeline(*timeline);
    m_side->showTimeline(timeline);
    m_side->showMoment(m_view->cursorTime());
}

Arrangement Dashboard::lanes() const
{
    return m_preferences.values().lanes.withRequests(m_requests);
}

void Dashboard::reset()
{
    m_view->showMessage({}, {});
    m_side->forget();
    m_markEditor->hide();
    m_range.reset(m_session.isRecording() || m_session.isDemo() ? m_preferences.values().liveLength
                                                                : ViewRange::wholeRun);
}

void Dashboard::goLive()
{
    clearSelection();
    m_range.follow();
}

void Dashboard::clearSelection()
{
    m_range.select({});
    m_view->pinCursor({});
    m_side->clearEvent();
}

void Dashboard::stepEvent(int direction)
{
    const auto& events = m_side->events();
    auto next = std::ssize(events);
    if (const auto selected = m_side->selectedEvent()) {
        next = qsizetype(*selected) + direction;
    } else {
        const auto shown = m_range.shown();
        const Instant from = m_view->pinnedTime().value_or(direction > 0 ? shown.from : shown.to);
        next = std::ranges::lower_bound(events, from, {}, [](const Event& event) { return event.span.from; })
               - events.begin() - (direction > 0 ? 0 : 1);
    }
    if (next >= 0 && next < std::ssize(events))
        m_side->chooseEvent(size_t(next));
}

void Dashboard::goTo(const Event& event)
{
    const auto run = timeline();
    const Span span{event.span.from, std::min(event.span.to, run->end)};
    const Duration margin = std::max<Duration>(span.length() / 4, 20s);
    m_range.select({});
    m_range.show(event.change ? report::closeUpOf(analysis::failoverOf(*run, *event.change), *run)
                              : Span{span.from - margin, span.to + margin});
    m_view->hoverAt({});
    m_view->pinCursor(span.from);
}

void Dashboard::chooseFlag(const Hotspot& flag)
{
    const auto& events = m_side->events();
    const auto found = std::ranges::find_if(events, [&](const Event& event) {
        return flag.kind == Hotspot::Kind::Mark ? event.mark == flag.number : event.change == size_t(flag.number);
    });
    // A mark's flag stays where it is, so that a second click can reach it.
    const QSignalBlocker quiet(flag.kind == Hotspot::Kind::Mark ? m_side : nullptr);
    if (found == events.end())
        return;
    m_side->chooseEvent(size_t(found - events.begin()));
    m_view->pinCursor(found->span.from);
}

void Dashboard::addMark(bool startsPhase)
{
    const auto shown = m_range.subject();
    const bool isNow = m_range.isLive() && m_range.isFollowing() && !m_view->pinnedTime();
    editMark({.time = isNow ? m_session.feed()->now() : m_view->cursorTime().value_or(shown.middle()),
              .phaseEnd = startsPhase ? std::optional(stillOpen) : std::nullopt});
}

std::optional<Mark> Dashboard::selectedMark() const
{
    const auto selected = m_side->selectedEvent();
    if (timeline() == nullptr || !selected || !m_side->events()[*selected].mark)
        return std::nullopt;
    const auto& event = m_side->events()[*selected];
    const auto& marks = timeline()->marks;
    const auto stored = std::ranges::find(marks, *event.mark, &Mark::id);
    return Mark{*event.mark, event.span.from, event.headline, stored != marks.end() ? stored->phaseEnd : std::nullopt};
}

void Dashboard::editMark(const Mark& mark)
{
    if (timeline() != nullptr)
        m_markEditor->edit(mark, report::formatMoment(*timeline(), mark.time));
}

} // namespace leaseline::ui
