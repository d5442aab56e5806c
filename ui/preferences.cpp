#include "ui/preferences.h"

#include <QFileInfo>
#include <QStandardPaths>

namespace leaseline::ui {

// A release's settings open in every later one: add keys, and never change one's meaning.
namespace {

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

} // namespace

Preferences::Preferences(const QString& path)
    : m_file(path, QSettings::IniFormat)
{
    load();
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
    save(old);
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

void Preferences::load()
{
    m_values.scheme = Scheme(std::max<qsizetype>(0, schemeNames.indexOf(m_file.value("view/theme").toString())));
    m_values.localTime = m_file.value("view/time").toString() == u"local";
    bool isNumber = false;
    if (const int seconds = m_file.value("view/liveSeconds").toInt(&isNumber); isNumber && seconds >= 0)
        m_values.liveLength = std::chrono::seconds(seconds);
    m_values.lanes = readLanes(m_file);
    m_values.recentFiles = m_file.value("files/recent").toStringList().mid(0, recentFilesKept);
    m_values.exportFolder = m_file.value("files/exportFolder").toString();
    m_values.geometry = m_file.value("window/geometry").toByteArray();
    m_values.splitter = m_file.value("window/splitter").toByteArray();
}

/// Only what has changed, so that two running copies don't undo each other's choices.
void Preferences::save(const Values& old)
{
    const auto put = [&](const char* key, auto field, const QVariant& stored) {
        if (m_values.*field != old.*field)
            m_file.setValue(key, stored);
    };
    put("view/theme", &Values::scheme, schemeNames.at(int(m_values.scheme)));
    put("view/time", &Values::localTime, m_values.localTime ? "local" : "utc");
    put("view/liveSeconds", &Values::liveLength, int(m_values.liveLength / 1s));
    put("files/recent", &Values::recentFiles, m_values.recentFiles);
    put("files/exportFolder", &Values::exportFolder, m_values.exportFolder);
    put("window/geometry", &Values::geometry, m_values.geometry);
    put("window/splitter", &Values::splitter, m_values.splitter);
    if (m_values.lanes != old.lanes)
        writeLanes(m_file, m_values.lanes);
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
