#include "ui/systemscheme.h"

#include <QGuiApplication>
#include <QPalette>
#include <QStyleHints>

#ifdef QT_DBUS_LIB
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#endif

namespace leaseline::ui {

SystemScheme::SystemScheme()
    : m_isPaletteDark(QGuiApplication::palette().window().color().lightness() < 128)
    , m_isDark(m_isPaletteDark)
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    const auto follow = [this](Qt::ColorScheme scheme) {
        if (scheme != Qt::ColorScheme::Unknown)
            setDark(scheme == Qt::ColorScheme::Dark);
    };
    follow(QGuiApplication::styleHints()->colorScheme());
    connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, follow);
#endif
    askPortal();
}

void SystemScheme::setDark(bool isDark)
{
    if (std::exchange(m_isDark, isDark) != isDark)
        emit changed();
}

#ifdef QT_DBUS_LIB

namespace {

const char* const portalService = "org.freedesktop.portal.Desktop";
const char* const portalPath = "/org/freedesktop/portal/desktop";
const char* const portalInterface = "org.freedesktop.portal.Settings";
const char* const schemeGroup = "org.freedesktop.appearance";
const char* const schemeKey = "color-scheme";

} // namespace

void SystemScheme::askPortal()
{
    // Without the address of a session bus, asking the portal would start a bus.
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        return;
    // The slot is found by the names of its types.
    qRegisterMetaType<QDBusVariant>();
    auto bus = QDBusConnection::sessionBus();
    bus.connect(portalService, portalPath, portalInterface, "SettingChanged", this,
                SLOT(settingChanged(QString, QString, QDBusVariant)));
    auto question = QDBusMessage::createMethodCall(portalService, portalPath, portalInterface, "Read");
    question << schemeGroup << schemeKey;
    const auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher; reply.isValid())
            settingChanged(schemeGroup, schemeKey, reply.value());
    });
}

void SystemScheme::settingChanged(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group != schemeGroup || key != schemeKey)
        return;
    // The answer to Read is wrapped twice. 1 is dark, 2 is light, and 0 is no preference.
    const auto inner = value.variant();
    const uint scheme = (inner.canConvert<QDBusVariant>() ? inner.value<QDBusVariant>().variant() : inner).toUInt();
    setDark(scheme == 1 || (scheme == 0 && m_isPaletteDark));
}

#else

void SystemScheme::askPortal() {}

#endif

} // namespace leaseline::ui
