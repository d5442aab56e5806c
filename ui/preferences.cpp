#include "ui/preferences.h"

#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>

namespace leaseline::ui {

// Every later release must be able to read these settings, so add keys, and never change the meaning of one.
namespace {

using Values = Preferences::Values;

const QStringList schemeNames{"system", "light", "dark"};
constexpr qsizetype recentFilesKept = 10;

/// Overview has the keys of the release that had only one view.
QString prefixOf(report::View view)
{
    return view == report::View::Overview ? QString() : report::views.at(size_t(view)).id + QString("-");
}

Arrangement readLanes(QSettings& file, report::View view)
{
    const auto prefix = prefixOf(view);
    std::vector<LaneChoice> choices;
    for (const auto& id : file.value(prefix + "lanes/order").toStringList()) {
        file.beginGroup(prefix + "lane-" + id);
        const int height = file.value("height").toInt();
        const auto scale = file.value("scale").toString();
        choices.push_back({id, file.value("shown", true).toBool(), height > 0 ? std::optional(height) : std::nullopt,
                           scale == u"log" || scale == u"linear" ? std::optional(scale == u"log") : std::nullopt,
                           file.value("hiddenSeries").toStringList()});
        file.endGroup();
    }
    return Arrangement(view, choices);
}

void writeLanes(QSettings& file, const Arrangement& lanes)
{
    const auto prefix = prefixOf(*lanes.view());
    QStringList order;
    for (const auto& choice : lanes.lanes()) {
        if (choice.isOfRequest())
            continue;
        order << choice.id;
        file.beginGroup(prefix + "lane-" + choice.id);
        file.remove({});
        file.setValue("shown", choice.shown);
        if (choice.height)
            file.setValue("height", *choice.height);
        if (choice.logarithmic)
            file.setValue("scale", *choice.logarithmic ? "log" : "linear");
        if (!choice.hiddenSeries.isEmpty())
            file.setValue("hiddenSeries", choice.hiddenSeries);
        file.endGroup();
    }
    file.setValue(prefix + "lanes/order", order);
}

Values load(const QString& path)
{
    QSettings file(path, QSettings::IniFormat);
    Values values;
    values.scheme =
        Preferences::Scheme(std::max<qsizetype>(0, schemeNames.indexOf(file.value("view/theme").toString())));
    values.localTime = file.value("view/time").toString() == u"local";
    bool isNumber = false;
    if (const int seconds = file.value("view/liveSeconds").toInt(&isNumber); isNumber && seconds >= 0)
        values.liveLength = std::chrono::seconds(seconds);
    for (auto& lanes : values.lanes)
        lanes = readLanes(file, *lanes.view());
    values.recentFiles = file.value("files/recent").toStringList().mid(0, recentFilesKept);
    values.exportFolder = file.value("files/exportFolder").toString();
    values.geometry = file.value("window/geometry").toByteArray();
    values.splitter = file.value("window/splitter").toByteArray();
    return values;
}

/// Writes only the values that have changed, so that two running copies don't undo each other's choices.
void save(const QString& path, const Values& values, const Values& old)
{
    QSettings file(path, QSettings::IniFormat);
    const auto put = [&](const char* key, auto field, const QVariant& stored) {
        if (values.*field != old.*field)
            file.setValue(key, stored);
    };
    put("view/theme", &Values::scheme, schemeNames.at(int(values.scheme)));
    put("view/time", &Values::localTime, values.localTime ? "local" : "utc");
    put("view/liveSeconds", &Values::liveLength, int(values.liveLength / 1s));
    put("files/recent", &Values::recentFiles, values.recentFiles);
    put("files/exportFolder", &Values::exportFolder, values.exportFolder);
    put("window/geometry", &Values::geometry, values.geometry);
    put("window/splitter", &Values::splitter, values.splitter);
    for (size_t view = 0; view < values.lanes.size(); ++view) {
        if (values.lanes[view] != old.lanes[view])
            writeLanes(file, values.lanes[view]);
    }
}

} // namespace

Preferences::Preferences(const QString& path)
    : m_path(path)
    , m_values(load(path))
{
    applyTheme();
    connect(&m_system, &SystemScheme::changed, this, [this] {
        applyTheme();
        emit changed();
    });
}

std::vector<Arrangement> Preferences::usualLanes()
{
    std::vector<Arrangement> all;
    for (const auto& each : report::views)
        all.emplace_back(each.view);
    return all;
}

QString Preferences::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/leaseline/settings.ini";
}

void Preferences::change(const std::function<void(Values&)>& edit)
{
    const auto old = m_values;
    edit(m_values);
    if (m_values == old)
        return;
    m_writer.post([path = m_path, values = m_values, old] { save(path, values, old); });
    applyTheme();
    emit changed();
}

void Preferences::noteRecentFile(const QString& path)
{
    change([&](Values& values) {
        values.recentFiles.prepend(QFileInfo(path).absoluteFilePath());
        values.recentFiles.removeDuplicates();
        values.recentFiles = values.recentFiles.mid(0, recentFilesKept);
    });
}

void Preferences::applyTheme()
{
    const auto& wanted = isDark() ? Theme::dark() : Theme::light();
    if (m_theme.surface == wanted.surface)
        return;
    m_theme = wanted;
    m_theme.apply();
}

} // namespace leaseline::ui
