#include "ui/panels/sidepanel.h"

#include "model/report/status/events.h"
#include "model/report/status/sources.h"
#include "model/report/wording/wording.h"

#include "ui/panels/failoverpanel.h"
#include "ui/panels/leaseentries.h"
#include "ui/panels/nodespanel.h"
#include "ui/panels/rangeentries.h"

#include <QLabel>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace leaseline::ui {

namespace {

using namespace analysis;
using report::Event;
using report::SourceStatus;

std::vector<Entry> eventEntries(const std::vector<Event>& events, const Timeline& timeline)
{
    std::vector<Entry> entries;
    for (const auto& event : events) {
        const auto level = event.kind == Event::Kind::Leadership             ? Level::Bad
                           : event.kind == Event::Kind::Notice || event.mark ? Level::Neutral
                                                                             : Level::Warning;
        const bool isFinding = event.kind == Event::Kind::Finding;
        entries.push_back({event.subject + QString::number(event.span.from.time_since_epoch().count()),
                           report::formatMoment(timeline, event.span.from), level, event.headline,
                           event.explanation + (isFinding ? "\nNext: " + event.nextStep : QString()),
                           isFinding ? QString() : event.nextStep});
    }
    std::ranges::reverse(entries);
    return entries;
}

std::vector<Entry> sourceEntries(const Timeline& timeline)
{
    using State = SourceStatus::State;
    std::vector<Entry> entries;
    if (timeline.end == Instant())
        return entries;
    for (const auto& source : report::sourcesOf(timeline)) {
        QStringList body{source.detail};
        if (!source.address.isEmpty())
            body << "Route: " + source.route + ' ' + source.address;
        if (!source.lastError.isEmpty())
            body << "Last error at " + source.lastError;
        if (!source.nextStep.isEmpty())
            body << "Next: " + source.nextStep;
        const auto level = source.state == State::Ok        ? Level::Good
                           : source.state == State::Failing ? Level::Warning
                                                            : Level::Neutral;
        entries.push_back({nameOf(source.target.source) + source.target.name,
                           {},
                           level,
                           source.title() + " · " + source.stateName,
                           body.join('\n')});
    }
    return entries;
}

} // namespace

SidePanel::SidePanel(const Theme& theme, const ViewRange& range)
    : m_viewRange(range)
    , m_tabs(new QTabWidget)
    , m_why(new WhyPanel(theme))
    , m_events(new EntryList(theme, "Events", "Changes of leader, findings, gaps in the data and marks appear here."))
    , m_figures(new FiguresPanel(theme))
    , m_pods(new StoryList(theme, "Pods", "Why pods were pending, and the slowest of them, appear here."))
    , m_leases(new EntryList(theme, "Leases", "No Lease is known at this time."))
    , m_nodes(new NodesPanel(theme))
    , m_sources(new EntryList(theme, "Sources", "Each source appears here, with its route and its state."))
    , m_when(new QLabel)
    , m_failover(new FailoverPanel(theme))
{
    setObjectName("card");
    m_tabs->setAccessibleName("Details");
    m_tabs->tabBar()->setAccessibleName("Panels");
    m_tabs->setUsesScrollButtons(false);
    m_tabs->tabBar()->setFont(uiFont(12));
    for (QWidget* page :
         std::initializer_list<QWidget*>{m_why, m_events, m_figures, m_pods, m_leases, m_nodes, m_sources})
        m_tabs->addTab(page, page->accessibleName());
    m_when->setAccessibleName("Time shown");
    m_when->setFont(uiFont(12));
    m_when->setWordWrap(true);
    m_when->setForegroundRole(QPalette::PlaceholderText);
    m_when->setContentsMargins(14, 6, 14, 4);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 5);
    layout->setSpacing(0);
    layout->addWidget(m_tabs, 1);
    layout->addWidget(m_when);
    layout->addWidget(m_failover);

    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        showPage();
        showMoment(m_moment);
    });
    connect(&range, &ViewRange::moved, this, [this] {
        if (report::hasMoreGapsThanListed(*m_timeline))
            m_rest.start(200ms);
    });
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, [this] { showTimeline(m_timeline); });
    connect(m_events->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (m_isUpdating)
            return;
        showFailover();
        emit eventSelectionChanged();
        if (const auto row = m_events->selectedRow())
            emit eventChosen(eventAt(*row));
    });
    connect(m_events, &EntryList::clicked, this,
            [this](const QModelIndex& index) { emit eventChosen(eventAt(index.row())); });
    connect(m_events, &EntryList::doubleClicked, this,
            [this](const QModelIndex& index) { emit eventActivated(eventAt(index.row())); });
    forget();
}

void SidePanel::showTimeline(std::shared_ptr<const Timeline> timeline)
{
    m_timeline = std::move(timeline);
    const QScopedValueRollback updating(m_isUpdating, true);
    const auto row = m_events->selectedRow();
    const auto selectedKey = row ? m_events->entry(*row).key : QString();
    const auto shown = m_viewRange.shown();
    m_eventList = report::eventsIn(*m_timeline, m_viewRange.isFollowing() ? m_timeline->end : shown.middle());
    auto entries = eventEntries(m_eventList, *m_timeline);
    const auto stillThere = int(std::ranges::find(entries, selectedKey, &Entry::key) - entries.begin());
    m_events->setEntries(std::move(entries));
    if (m_events->selectedRow().value_or(m_events->model()->rowCount()) != stillThere)
        m_events->selectionModel()->setCurrentIndex(m_events->model()->index(stillThere, 0),
                                                    QItemSelectionModel::ClearAndSelect);
    showPage();
}

void SidePanel::showPage()
{
    if (m_tabs->currentWidget() == m_sources)
        m_sources->setEntries(sourceEntries(*m_timeline));
    if (m_tabs->currentWidget() == m_figures)
        m_figures->showAnswers(m_answers);
    if (m_tabs->currentWidget() == m_pods)
        m_pods->setEntries(m_answers != nullptr ? podEntries(*m_answers) : std::vector<Entry>());
    showFailover();
}

void SidePanel::showAnswers(std::shared_ptr<const Answers> answers)
{
    m_answers = std::move(answers);
    m_why->showAnswers(m_answers);
    showPage();
}

void SidePanel::focusTab(Tab tab)
{
    showTab(tab);
    m_tabs->currentWidget()->setFocus();
}

void SidePanel::showTab(Tab tab)
{
    m_tabs->setCurrentIndex(tab);
}

QStringList SidePanel::tabTitles() const
{
    QStringList titles;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        titles << m_tabs->tabText(tab);
    return titles;
}

std::optional<size_t> SidePanel::selectedEvent() const
{
    const auto row = m_events->selectedRow();
    return row ? std::optional(m_eventList.size() - 1 - size_t(*row)) : std::nullopt;
}

void SidePanel::chooseEvent(size_t index)
{
    showTab(Events);
    clearEvent();
    m_events->setCurrentIndex(m_events->model()->index(int(m_eventList.size() - 1 - index), 0));
}

void SidePanel::showMoment(std::optional<Instant> time)
{
    m_moment = time;
    const auto* page = m_tabs->currentWidget();
    setMinimumWidth(page == m_nodes ? 520 : 344);
    const bool isAbridged = page == m_events && report::hasMoreGapsThanListed(*m_timeline);
    m_when->setVisible(page == m_leases || page == m_nodes || isAbridged);
    if (isAbridged)
        m_when->setText(
            QString("Each source's %1 gaps nearest to the view are listed.").arg(report::gapsListedOfATarget));
    if (page != m_leases && page != m_nodes)
        return;
    const auto moment = time.value_or(m_timeline->end);
    const auto when = report::formatMoment(*m_timeline, moment);
    m_when->setText(time ? "At the cursor, " + when + '.'
                         : "At " + when + ". Point at the timeline, or click it, to look back.");
    if (page == m_leases)
        m_leases->setEntries(leaseEntries(*m_timeline, moment));
    if (page == m_nodes)
        m_nodes->showMoment(m_timeline, moment);
}

void SidePanel::forget()
{
    m_events->clearSelection();
    m_figures->showAnswers(nullptr);
    showTimeline(std::make_shared<const Timeline>());
    showMoment({});
}

void SidePanel::showFailover()
{
    if (m_tabs->currentWidget() != m_events) {
        m_failover->hide();
        return;
    }
    // The selected change, else the failover that is under way, else the scheduler's last.
    const auto& changes = m_timeline->leadership.changes;
    const auto selected = selectedEvent();
    const auto change = selected ? m_eventList[*selected].change : std::nullopt;
    auto failover = change ? failoverOf(*m_timeline, *change) : openFailover(*m_timeline);
    for (size_t index = changes.size(); !failover && index > 0; --index) {
        if (isSchedulerLease(changes[index - 1].lease))
            failover = failoverOf(*m_timeline, index - 1);
    }
    if (failover)
        m_failover->showFailover(*failover, *m_timeline);
    m_failover->setVisible(failover.has_value());
}

} // namespace leaseline::ui
