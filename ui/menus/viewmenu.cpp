#include "ui/menus/viewmenu.h"

#include "ui/window/dashboard.h"

#include <QActionGroup>

namespace leaseline::ui {

namespace {

constexpr std::array<std::pair<const char*, Duration>, 5> rangePresets{
    {{"1 min", 1min}, {"5 min", 5min}, {"15 min", 15min}, {"1 h", 1h}, {"All", ViewRange::wholeRun}}};

QAction* checkable(QAction* action, QActionGroup* group)
{
    action->setCheckable(true);
    return group->addAction(action);
}

} // namespace

void addRangeActions(QMenu& menu, ViewRange& range, const std::function<std::optional<Instant>()>& anchor)
{
    const auto add = [&](const char* text, const QStringList& keys, const std::function<void()>& work) {
        QList<QKeySequence> shortcuts;
        for (const auto& key : keys)
            shortcuts << key;
        menu.addAction(text, &range, work)->setShortcuts(shortcuts);
    };
    add("Zoom &in", {"W", "+", "=", "Ctrl++"}, [&range, anchor] { range.zoom(1 / 1.5, anchor()); });
    add("Zoom &out", {"S", "-", "Ctrl+-"}, [&range, anchor] { range.zoom(1.5, anchor()); });
    add("&Earlier", {"A"}, [&range] { range.pan(-range.shown().length() / 5); });
    add("La&ter", {"D"}, [&range] { range.pan(range.shown().length() / 5); });
    add("&Back to the last zoom", {"Backspace", "Alt+Left"}, [&range] { range.back(); });
    add("&Forward", {"Shift+Backspace", "Alt+Right"}, [&range] { range.forward(); });
}

ViewMenu::ViewMenu(Dashboard& dashboard, Preferences& preferences, QWidget* parent)
    : QMenu("&View", parent)
    , m_dashboard(dashboard)
    , m_preferences(preferences)
    , m_live(addAction("Follow &live", Qt::Key_L, this,
                       [this] {
                           m_dashboard.goLive();
                           refresh();
                       }))
    , m_presets(new QActionGroup(this))
    , m_schemes(new QActionGroup(this))
    , m_zones(new QActionGroup(this))
{
    auto& range = dashboard.range();
    m_live->setCheckable(true);
    addPresets();
    addSeparator();
    const auto firstMove = actions().size();
    addRangeActions(*this, range, [&] {
        return range.isLive() && range.isFollowing() ? std::nullopt : dashboard.view().cursorTime();
    });
    addSeparator();
    addAction("Select what is s&hown", QKeySequence::SelectAll, this, [&range] {
        range.pause();
        range.select(range.shown());
    });
    addAction("&Clear the selection", Qt::Key_Escape, &dashboard, &Dashboard::clearSelection);
    m_moves = actions().mid(firstMove);
    m_zoomToSelection = addAction("&Zoom to the selection", Qt::Key_Z, this, [&range] { range.show(range.subject()); });
    addSeparator();
    addLooks();

    connect(&range, &ViewRange::moved, this, &ViewMenu::refresh);
    connect(&range, &ViewRange::selected, this, &ViewMenu::refresh);
}

void ViewMenu::addPresets()
{
    m_presets->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    for (const auto& preset : rangePresets) {
        const auto choose = [this, length = preset.second] {
            m_dashboard.range().choosePreset(length);
            if (m_dashboard.range().isLive())
                m_preferences.change([&](Preferences::Values& values) { values.liveLength = length; });
            refresh();
        };
        checkable(addAction(preset.first, QKeySequence(QString("Ctrl+%1").arg(m_presets->actions().size() + 1)), this,
                            choose),
                  m_presets);
    }
}

void ViewMenu::addLooks()
{
    using Values = Preferences::Values;
    auto* views = addMenu("Sho&w");
    for (const auto& each : report::views)
        views->addAction(each.title, QKeySequence(QString::number(int(each.view) + 1)), this,
                         [this, view = each.view] { m_dashboard.showView(view); });
    auto* panels = addMenu("&Panel");
    // By `SidePanel::Tab`. A key never changes its panel, wherever that comes to stand.
    static constexpr std::array keys{6, 1, 2, 7, 3, 4, 5};
    for (const auto& title : m_dashboard.side().tabTitles()) {
        const auto tab = SidePanel::Tab(panels->actions().size());
        panels->addAction(title, QKeySequence(QString("Alt+%1").arg(keys.at(tab))), this,
                          [this, tab] { m_dashboard.side().focusTab(tab); });
    }

    auto* themes = addMenu("The&me");
    for (const char* text : {"As the &system", "&Light", "&Dark"}) {
        const auto scheme = Preferences::Scheme(themes->actions().size());
        checkable(
            themes->addAction(
                text, this, [this, scheme] { m_preferences.change([&](Values& values) { values.scheme = scheme; }); }),
            m_schemes);
    }
    auto* zones = addMenu("Time zo&ne");
    for (const bool isLocal : {false, true})
        checkable(zones->addAction(
                      isLocal ? "&Local time" : "&UTC", this,
                      [this, isLocal] { m_preferences.change([&](Values& values) { values.localTime = isLocal; }); }),
                  m_zones);
    addAction("F&ull screen", Qt::Key_F11, this, [this] {
        auto* window = m_dashboard.window();
        window->setWindowState(window->windowState() ^ Qt::WindowFullScreen);
    });
}

QList<QAction*> ViewMenu::presets() const
{
    return m_presets->actions();
}

void ViewMenu::refresh()
{
    const auto& range = m_dashboard.range();
    const bool hasTimeline = m_dashboard.timeline() != nullptr;
    m_live->setEnabled(range.isLive());
    m_live->setChecked(range.isLive() && range.isFollowing());
    m_presets->setEnabled(hasTimeline);
    for (size_t index = 0; index < rangePresets.size(); ++index)
        presets().at(qsizetype(index))->setChecked(hasTimeline && range.length() == rangePresets.at(index).second);
    for (auto* action : std::as_const(m_moves))
        action->setEnabled(hasTimeline);
    m_zoomToSelection->setEnabled(range.selection().has_value());
    m_schemes->actions().at(int(m_preferences.values().scheme))->setChecked(true);
    m_zones->actions().at(m_preferences.values().localTime ? 1 : 0)->setChecked(true);
}

} // namespace leaseline::ui
