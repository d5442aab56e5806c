#pragma once

#include <QObject>

#ifdef QT_DBUS_LIB
#include <QDBusVariant>
#endif

namespace leaseline::ui {

/// Whether the desktop is dark. Qt tells from 6.5 on. Before that, the desktop's portal does, else its palette.
class SystemScheme : public QObject {
    Q_OBJECT

public:
    /// Before any theme is applied, since that replaces the palette.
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
