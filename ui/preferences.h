#pragma once

#include "model/base/times.h"
#include "model/feed/worker.h"
#include "ui/systemscheme.h"
#include "ui/theme.h"
#include "ui/timeline/lanes/arrangement.h"

#include <QTimeZone>

namespace leaseline::ui {

/// What the user has chosen. All windows share it, and it is kept for the next start.
class Preferences : public QObject {
    Q_OBJECT

public:
    enum class Scheme { System, Light, Dark };

    static std::vector<Arrangement> usualLanes();

    struct Values {
        Scheme scheme = Scheme::System;
        bool localTime = false;
        /// How much of a live run is shown; 0 is all.
        Duration liveLength = 5min;
        /// By `View`.
        std::vector<Arrangement> lanes = usualLanes();
        /// The newest first.
        QStringList recentFiles;
        QString exportFolder;
        QByteArray geometry;
        QByteArray splitter;

        bool operator==(const Values&) const = default;
    };

    /// Loads the settings and applies the theme. An invalid value in the file is replaced by its default.
    explicit Preferences(const QString& path = defaultPath());
    static QString defaultPath();

    const Values& values() const { return m_values; }
    void change(const std::function<void(Values&)>& edit);
    void noteRecentFile(const QString& path);

    /// The reference stays valid when the theme changes.
    const Theme& theme() const { return m_theme; }
    bool isDark() const
    {
        return m_values.scheme == Scheme::System ? m_system.isDark() : m_values.scheme == Scheme::Dark;
    }
    /// Invalid for UTC.
    QTimeZone zone() const { return m_values.localTime ? QTimeZone::systemTimeZone() : QTimeZone(); }

signals:
    void changed();

private:
    void applyTheme();

    QString m_path;
    Values m_values;
    SystemScheme m_system;
    Theme m_theme;
    /// Settings are saved on a thread of their own, because a load test may keep the disk busy.
    feed::Worker m_writer;
};

} // namespace leaseline::ui
