#include "ui/window/dashboard.h"

#include "model/report/formats/summarydocument.h"
#include "model/report/wording/wording.h"
#include "ui/widgets/markeditor.h"
#include "ui/widgets/tilerow.h"
#include "ui/widgets/viewbar.h"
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
    , m_views(new ViewBar(preferences.theme()))
    , m_view(new TimelineView(preferences.theme(), m_range))
    , m_gestures(new Gestures(*m_view, m_range))
    , m_side(new SidePanel(preferences.theme(), m_range))
    , m_splitter(new QSplitter)
{
    auto* card = new QFrame;
    card->setObjectName("card");
    auto* inCard = new QVBoxLayout(card);
    inCard->setContentsMargins(2, 1, 2, 1);
    inCard->setSpacing(0);
    inCard->addWidget(m_views);
    inCard->addWidget(m_view, 1);
    m_splitter->addWidget(card);
    m_splitter->addWidget(m_side);
    m_splitter->setSizes({1220, 350});
    m_splitter->restoreState(preferences.values().splitter);
    m_splitter->setHandleWidth(8);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setStretchFactor(0, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addWidget(m_markEditor);
    column->addWidget(m_tiles);
    column->addWidget(m_splitter, 1);
    setFocusProxy(m_view);

    m_view->arrange(lanes());
    connect(&preferences, &Preferences::changed, this, [this] { m_view->arrange(lanes()); });
    connect(m_gestures, &Gestures::arranged, this, &Dashboard::keepLanes);
    connect(m_views, &ViewBar::currentChanged, this, [this] {
        m_view->arrange(lanes());
        showTiles();
    });
    connect(&m_answerer, &Answerer::answered, this, &Dashboard::showAnswers);
    connect(&m_side->why(), &WhyPanel::chosen, this,
            [this](Span span, std::optional<report::View> view, std::optional<Instant> time) {
                zoomTo(span);
                showView(view.value_or(m_views->view()));
                m_view->pinCursor(time);
            });
    connect(&m_side->figures(), &FiguresPanel::phaseChosen, this, [this](Span span) {
        m_range.select({});
        m_range.show(span);
    });
    connect(m_view, &TimelineView::cursorMoved, this, [this] { m_side->showMoment(m_view->cursorTime()); });
    connect(&m_range, &ViewRange::selected, this, [this] {
        if (m_range.selection())
            m_side->showTab(SidePanel::Figures);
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
    m_answerer.setTimeline(placeholder ? nullptr : timeline);
    showTiles();
    m_side->showTimeline(timeline);
    m_side->showMoment(m_view->cursorTime());
}

Arrangement Dashboard::lanes() const
{
    return m_preferences.values().lanes.at(size_t(m_views->view())).withRequests(m_requests);
}

void Dashboard::keepLanes(const Arrangement& lanes)
{
    m_preferences.change([&](Preferences::Values& values) { values.lanes.at(size_t(*lanes.view())) = lanes; });
}

void Dashboard::showView(report::View view)
{
    m_views->setCurrentIndex(int(view));
}

void Dashboard::showTiles()
{
    const auto& answers = m_answerer.answers();
    // What a tile says of the present is from the newest snapshot, which may be newer than its figures.
    m_tiles->showReadings(answers != nullptr && timeline() != nullptr
                              ? report::tilesOf(m_views->view(), answers->summary, *timeline(), answers->isPresent)
                              : std::vector<report::Reading>());
}

void Dashboard::showAnswers()
{
    const auto& answers = m_answerer.answers();
    showTiles();
    m_side->showAnswers(answers);
    if (answers == nullptr) {
        m_views->showRange({}, {});
        return;
    }
    const auto range = answers->rangeName();
    m_views->showRange({(answers->isSelection ? "Tiles and figures: the selection, " : "Tiles and figures: ") + range,
                        "Tiles: " + range, range},
                       answers->trouble);
    m_view->showHappenings(answers->happenings);
}

void Dashboard::reset()
{
    m_view->showMessage({}, {});
    m_answerer.setTimeline(nullptr);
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

void Dashboard::zoomTo(Span span)
{
    const Duration margin = std::max<Duration>(span.length() / 4, 20s);
    m_range.select({});
    m_range.show({span.from - margin, span.to + margin});
    m_view->hoverAt({});
}

void Dashboard::goTo(const Event& event)
{
    const auto run = timeline();
    if (event.change) {
        m_range.select({});
        m_range.show(report::closeUpOf(analysis::failoverOf(*run, *event.change), *run));
        m_view->hoverAt({});
    } else {
        zoomTo({event.span.from, std::min(event.span.to, run->end)});
    }
    m_view->pinCursor(event.span.from);
}

void Dashboard::chooseFlag(const Hotspot& flag)
{
    if (flag.kind == Hotspot::Kind::Happening) {
        m_side->showTab(SidePanel::Why);
        m_side->why().choose(size_t(flag.number));
        return;
    }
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
