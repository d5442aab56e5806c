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

Arrangement readLanes(QSettings& file)
{
    std::vector<LaneChoice> choices;
    for (const auto& id : file.value("lanes/order").toStringList()) {
        file.beginGroup("lane-" + id);
        const int height = file.value("height").toInt();
        const auto scale = file.value("scale").toString();
        choices.push_back({id, file.value("shown", true).toBool(), height > 0 ? std::optional(height) : std::nullopt,
                           scale == u"log" || scale == u"linear" ? std::optional(scale == u"log") : std::nullopt,
                           file.value("hiddenSeries").toStringList()});
        file.endGroup();
    }
    return Arrangement(choices);
}

void writeLanes(QSettings& file, const Arrangement& lanes)
{
    QStringList order;
    for (const auto& choice : lanes.lanes()) {
        if (choice.isOfRequest())
            continue;
        order << choice.id;
        file.beginGroup("lane-" + choice.id);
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
    file.setValue("lanes/order", order);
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
    values.lanes = readLanes(file);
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
    if (values.lanes != old.lanes)
        writeLanes(file, values.lanes);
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
