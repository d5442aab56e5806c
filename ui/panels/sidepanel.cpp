#include "ui/panels/sidepanel.h"

#include "model/analysis/events.h"
#include "model/analysis/sources.h"
#include "model/analysis/wording.h"

#include <QTabWidget>
#include <QVBoxLayout>

namespace leaseline::ui {

namespace {

using namespace analysis;

std::vector<Entry> eventEntries(const Timeline& timeline)
{
    std::vector<Entry> entries;
    auto events = eventsIn(timeline, timeline.whole());
    std::ranges::reverse(events);
    for (const auto& event : events) {
        const auto level = event.kind == Event::Kind::Leadership ? Level::Bad
                           : event.kind == Event::Kind::Gap      ? Level::Warning
                                                                 : Level::Neutral;
        entries.push_back({event.subject + QString::number(event.span.from.time_since_epoch().count()),
                           timeOfDay(timeline, event.span.from), level, event.headline, event.explanation,
                           event.nextStep});
    }
    return entries;
}

std::vector<Entry> sourceEntries(const Timeline& timeline)
{
    using State = SourceStatus::State;
    std::vector<Entry> entries;
    if (timeline.end == Instant())
        return entries;
    for (const auto& source : sourcesOf(timeline)) {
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
                           titleOf(source.target) + " · " + source.stateName,
                           body.join('\n')});
    }
    return entries;
}

} // namespace

SidePanel::SidePanel(const Theme& theme, QWidget* parent)
    : QFrame(parent)
    , m_events(new EntryList(theme, "Events", "Changes of leader and gaps in the data appear here."))
    , m_sources(new EntryList(theme, "Sources", "Each source appears here, with its route and its state."))
{
    setObjectName("card");
    setMinimumWidth(260);
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName("Details");
    for (auto* list : {m_events, m_sources})
        tabs->addTab(list, list->accessibleName());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 5);
    layout->addWidget(tabs);
}

void SidePanel::showTimeline(const Timeline& timeline)
{
    m_events->setEntries(eventEntries(timeline));
    m_sources->setEntries(sourceEntries(timeline));
}

} // namespace leaseline::ui
