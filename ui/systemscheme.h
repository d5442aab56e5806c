#pragma once

#include <QObject>

#ifdef QT_DBUS_LIB
#include <QDBusVariant>
#endif

namespace leaseline::ui {

/// Whether the desktop uses a dark theme. From Qt 6.5 on, Qt says so. Before that the desktop portal is asked, and
/// failing that the palette decides.
class SystemScheme : public QObject {
    Q_OBJECT

public:
    /// Construct it before any theme is applied, because a theme replaces the palette.
    SystemScheme();

    bool isDark() const { return m_isDark; }

signals:
    void changed();

#ifdef QT_DBUS_LIB
private slots:
    void settingChanged(const QString& group, const QString& key, const QDBusVariant& value);
#endif

private:
    void setDark(bool isDark);
    void askPortal();

    bool m_isPaletteDark;
    bool m_isDark;
};

} // namespace leaseline::ui
