#include "ui/menus/lanesmenu.h"

#include "ui/drawing.h"
#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

LanesMenu::LanesMenu(Dashboard& dashboard, Preferences& preferences, Exporter& exporter, QWidget* parent)
    : QMenu("&Lanes", parent)
    , m_dashboard(dashboard)
    , m_preferences(preferences)
    , m_exporter(exporter)
{
    connect(this, &QMenu::aboutToShow, this, &LanesMenu::fill);
    connect(&dashboard.gestures(), &Gestures::menuRequested, this, &LanesMenu::popUpFor);
    fill();
}

void LanesMenu::fill()
{
    clear();
    qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    auto* each = addMenu("&Arrange");
    addChange(*this, "Reset this &view", [](Arrangement& lanes) { lanes = Arrangement(lanes.view()); });
    addAction("&Reset all lanes", this, [this] {
        m_preferences.change([](Preferences::Values& values) { values.lanes = Preferences::usualLanes(); });
    });
    addSeparator();
    std::map<Source, QMenu*> groups;
    for (const auto& component : catalog::components())
        groups[component.source] = addMenu(component.wholeTitle);
    addSeparator();
    const auto arrangement = m_dashboard.lanes();
    for (const auto& choice : arrangement.lanes()) {
        const auto& title = laneKind(choice.id)->title;
        const auto group = laneKind(choice.id)->group;
        addChange(
            group ? *groups.at(*group) : *this, title,
            [choice](Arrangement& lanes) { lanes.lane(choice.id).shown = !choice.shown; }, choice.shown);
        if (choice.shown)
            addChoices(*each->addMenu(title), choice.id);
    }
}

void LanesMenu::addChoices(QMenu& menu, const QString& id)
{
    const auto arrangement = m_dashboard.lanes();
    const auto& chart = laneKind(id)->chart;
    const auto place = arrangement.shownIds().indexOf(id);
    addChange(menu, "Move &up", [=](Arrangement& lanes) { lanes.move(id, place - 1); })->setEnabled(place > 0);
    addChange(menu, "Move &down", [=](Arrangement& lanes) {
        lanes.move(id, place + 1);
    })->setEnabled(place + 1 < arrangement.shownIds().size());
    addChange(menu, "&Hide", [=](Arrangement& lanes) { lanes.lane(id).shown = false; });
    if (chart) {
        menu.addSeparator();
        const double height = m_dashboard.view().stack().lanes().at(size_t(place)).box.height();
        for (const double factor : {1.5, 1 / 1.5})
            addChange(menu, factor > 1 ? "&Taller" : "&Shorter",
                      [=](Arrangement& lanes) { lanes.lane(id).setHeight(height * factor); });
        addChange(menu, "&Fit the height to the window", [=](Arrangement& lanes) {
            lanes.lane(id).height.reset();
        })->setEnabled(arrangement.lane(id).height.has_value());
        const bool isLogarithmic = chart->isLogarithmic(arrangement.lane(id));
        addChange(
            menu, "&Logarithmic scale", [=](Arrangement& lanes) { lanes.lane(id).logarithmic = !isLogarithmic; },
            isLogarithmic);
        addSeries(menu, id);
    }
    menu.addSeparator();
    const bool hasTimeline = m_dashboard.timeline() != nullptr;
    menu.addAction("&Copy this lane", this, [this, id] { m_exporter.copyPicture(id); })->setEnabled(hasTimeline);
    menu.addAction("E&xport this lane…", this, [this, id] { m_exporter.ask(id); })->setEnabled(hasTimeline);
}

void LanesMenu::addSeries(QMenu& menu, const QString& id)
{
    if (m_dashboard.timeline() == nullptr)
        return;
    menu.addSeparator();
    const auto hidden = m_dashboard.lanes().lane(id).hiddenSeries;
    for (const auto& line : laneKind(id)->chart->content(*m_dashboard.timeline()).lines) {
        if (const auto& label = line.label(); !label.isEmpty())
            addChange(
                menu, escapeAmpersands(label), [=](Arrangement& lanes) { lanes.lane(id).toggleSeries(label); },
                !hidden.contains(label));
    }
}

void LanesMenu::popUpFor(const QString& id, QPoint position)
{
    if (id.isEmpty()) {
        popup(position);
        return;
    }
    auto* menu = new QMenu(&m_dashboard);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setAccessibleName(laneKind(id)->title);
    addChoices(*menu, id);
    menu->popup(position);
}

QAction* LanesMenu::addChange(QMenu& menu, const QString& text, const std::function<void(Arrangement&)>& edit,
                              std::optional<bool> isChecked)
{
    auto* action = menu.addAction(text, this, [this, edit] {
        auto lanes = m_dashboard.lanes();
        edit(lanes);
        m_dashboard.keepLanes(lanes);
    });
    action->setCheckable(isChecked.has_value());
    action->setChecked(isChecked.value_or(false));
    return action;
}

} // namespace leaseline::ui
