#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "ui/preferences.h"

#include <QDBusAbstractAdaptor>
#include <QDBusConnection>
#include <QVector3D>

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

namespace {

using Vision = std::array<QVector3D, 3>;

/// Normal sight, then protanopia, deuteranopia and tritanopia, by Machado, Oliveira and Fernandes (2009).
const std::array<Vision, 4> visions{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152F, 1.053F, -0.205F}, {0.115F, 0.786F, 0.099F}, {-0.004F, -0.048F, 1.052F}}},
    {{{0.367F, 0.861F, -0.228F}, {0.280F, 0.673F, 0.047F}, {-0.012F, 0.043F, 0.969F}}},
    {{{1.256F, -0.077F, -0.179F}, {-0.078F, 0.931F, 0.148F}, {0.005F, 0.691F, 0.304F}}},
}};

/// In CIELAB, where a distance of about 2 can just be seen.
QVector3D perceived(const QColor& colour, const Vision& vision)
{
    const auto linear = [](float value) {
        return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
    };
    const QVector3D light(linear(colour.redF()), linear(colour.greenF()), linear(colour.blueF()));
    const auto channel = [&](size_t index) {
        return std::clamp(QVector3D::dotProduct(vision.at(index), light), 0.0F, 1.0F);
    };
    const auto response = [&](QVector3D weights) {
        const float value = QVector3D::dotProduct(weights, {channel(0), channel(1), channel(2)});
        return value > 0.008856F ? std::cbrt(value) : 7.787F * value + 16.0F / 116;
    };
    const float y = response({0.2126F, 0.7152F, 0.0722F});
    return {116 * y - 16, 500 * (response({0.4339F, 0.3762F, 0.1899F}) - y),
            200 * (y - response({0.0177F, 0.1095F, 0.8728F}))};
}

} // namespace

class FakePortal : public QDBusAbstractAdaptor {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

public:
    explicit FakePortal(QObject* parent)
        : QDBusAbstractAdaptor(parent)
    {
    }

public slots:
    QDBusVariant Read(const QString& /*group*/, const QString& /*key*/)
    {
        return QDBusVariant(QVariant::fromValue(QDBusVariant(1U)));
    }

signals:
    void SettingChanged(const QString& group, const QString& key, const QDBusVariant& value);
};

/// Themes, and the settings that keep the user's choices.
class LooksTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void coloursStayApartForEveryKindOfSight()
    {
        for (const auto* theme : {&Theme::light(), &Theme::dark()}) {
            QList<QColor> colours{theme->surface};
            for (int host = 0; host < 7; ++host)
                colours << theme->hostColour(host);
            for (int ink = 0; ink <= int(Ink::Purple); ++ink)
                QVERIFY(colours.contains(theme->colourOf(Ink(ink))));
            for (const auto& vision : visions) {
                for (auto one = colours.begin(); one != colours.end(); ++one) {
                    for (auto other = one + 1; other != colours.end(); ++other)
                        QVERIFY2(perceived(*one, vision).distanceToPoint(perceived(*other, vision)) > 15,
                                 qPrintable(one->name() + other->name()));
                }
            }
        }
    }

    void theThemeFollowsTheDesktopUnlessOneIsChosen()
    {
        const auto config = writeFile(
            m_folder.filePath("bus.conf"),
            "<busconfig><listen>unix:path=" + m_folder.filePath("bus").toUtf8()
                + "</listen><policy context='default'>"
                  "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>");
        Program bus("dbus-daemon", {"--config-file", config, "--print-address"});
        const auto address = bus.firstLine().trimmed();
        qputenv("DBUS_SESSION_BUS_ADDRESS", address.toUtf8());
        QObject desktop;
        auto* portal = new FakePortal(&desktop);
        auto connection = QDBusConnection::connectToBus(address, "desktop");
        QVERIFY(connection.registerObject("/org/freedesktop/portal/desktop", &desktop));
        QVERIFY(connection.registerService("org.freedesktop.portal.Desktop"));

        Preferences preferences(m_folder.filePath("system.ini"));
        qunsetenv("DBUS_SESSION_BUS_ADDRESS");
        QVERIFY(eventually([&] { return preferences.theme().surface == Theme::dark().surface; }));
        preferences.change([](Preferences::Values& values) { values.scheme = Preferences::Scheme::Light; });
        QCOMPARE(preferences.theme().surface, Theme::light().surface);
        preferences.change([](Preferences::Values& values) { values.scheme = Preferences::Scheme::System; });
        QVERIFY(preferences.isDark());
        emit portal->SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(2U));
        QVERIFY(eventually([&] { return preferences.theme().surface == Theme::light().surface; }));
    }

    void theSettingsOfTheFirstReleaseOpenWhole()
    {
        const Preferences preferences(writeFile(m_folder.filePath("first.ini"), readFile(fixture("settings-1.ini"))));
        const auto& values = preferences.values();
        QCOMPARE(values.scheme, Preferences::Scheme::Dark);
        QVERIFY(values.localTime);
        QCOMPARE(values.liveLength, 15min);
        QCOMPARE(values.recentFiles, (QStringList{"/runs/b.leaseline", "/runs/a, first.leaseline"}));
        QCOMPARE(values.exportFolder, "/reports");
        QCOMPARE(values.lanes.front().shownIds().first(5),
                 (QStringList{"phases", "happened", "pending", "leadership", "attempts"}));
        QVERIFY(!values.lanes.front().lane("nodes").shown);
        QVERIFY(values.lanes.front().lane("pending")
                == (LaneChoice{"pending", true, 240, true, {"seen by API server"}}));
    }

    void theSettingsOfEachViewOpenWhole()
    {
        const Preferences preferences(writeFile(m_folder.filePath("second.ini"), readFile(fixture("settings-2.ini"))));
        const auto& etcd = preferences.values().lanes.at(size_t(report::View::Etcd));
        QCOMPARE(preferences.values().scheme, Preferences::Scheme::Light);
        QCOMPARE(etcd.shownIds().first(4), (QStringList{"etcd-fsync", "happened", "leadership", "findings"}));
        QVERIFY(!etcd.lane("etcd-commit").shown);
        QVERIFY(etcd.lane("etcd-fsync") == (LaneChoice{"etcd-fsync", true, 200, false, {"cp-2"}}));
        QVERIFY(preferences.values().lanes.front() == Arrangement(report::View::Overview));
    }

    void settingsThatMakeNoSenseGiveWay()
    {
        const Preferences preferences(writeFile(m_folder.filePath("odd.ini"),
                                                "[view]\ntheme=pink\nliveSeconds=-4\n[lanes]\norder=gone, cpu, "
                                                "cpu\n[lane-cpu]\nheight=99999\nscale=round\n"));
        const auto& values = preferences.values();
        QCOMPARE(values.scheme, Preferences::Scheme::System);
        QCOMPARE(values.liveLength, 5min);
        QCOMPARE(values.lanes.front().lanes().size(), Arrangement().lanes().size());
        QVERIFY(values.lanes.front().lane("cpu") == (LaneChoice{"cpu", true, 900}));
    }
};

LEASELINE_SUITE(LooksTest)
#include "tst_looks.moc"
