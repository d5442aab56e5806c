#include "tests/support/window.h"

#include "tests/support/suite.h"

#include <QAbstractButton>
#include <QApplication>
#include <QListView>
#include <QMenuBar>

namespace leaseline::test {

namespace {

QAction* entryOf(const QWidget& menu, const QString& text)
{
    for (auto* action : menu.actions()) {
        if (action->text().remove('&') == text)
            return action;
    }
    qFatal("No menu entry is called %s", qPrintable(text));
}

void moveMouse(QWidget* widget, QPoint point, Qt::MouseButtons buttons, Qt::KeyboardModifiers modifiers)
{
    QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, buttons, modifiers);
    QApplication::sendEvent(widget, &move);
}

} // namespace

bool Driver::says(const QString& name, const QString& text) const
{
    // A tile gets its name with its first figures.
    const bool found = eventually(
        [&] {
            const auto* widget = findIfAny(name);
            return widget != nullptr && widget->isVisible() && widget->accessibleDescription().contains(text);
        },
        20);
    if (!found)
        qWarning("%s says: %s", qPrintable(name), qPrintable(find(name)->accessibleDescription()));
    return found;
}

void Driver::click(const QString& text) const
{
    for (auto* button : m_top.findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->text().remove('&') == text) {
            QTest::mouseClick(button, Qt::LeftButton);
            return;
        }
    }
    qFatal("No button says %s", qPrintable(text));
}

void Driver::choose(const QStringList& entries) const
{
    auto* menu = entryOf(*m_top.findChild<QMenuBar*>(), entries.first())->menu();
    menu->popup({});
    chooseIn(menu, entries.mid(1));
}

void Driver::chooseIn(QMenu* menu, const QStringList& entries)
{
    for (const auto& text : entries) {
        auto* action = entryOf(*menu, text);
        auto* next = action->menu();
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
        if (next != nullptr && !eventually([&] { return next->isVisible(); }))
            qFatal("The menu %s does not open", qPrintable(text));
        menu = next;
    }
    QTest::qWait(0);
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const
{
    m_top.activateWindow();
    if (!eventually([this] { return QGuiApplication::focusWindow() == m_top.windowHandle(); }))
        qFatal("The window does not get the keys");
    QTest::keyClick(m_top.focusWidget() != nullptr ? m_top.focusWidget() : &m_top, key, modifiers);
    QTest::qWait(0);
}

QString Driver::rows(const QString& list, Qt::ItemDataRole role) const
{
    const auto* model = find<QListView>(list)->model();
    QStringList texts;
    for (int row = 0; row < model->rowCount(); ++row)
        texts << model->index(row, 0).data(role).toString();
    return texts.join('\n');
}

bool Driver::lists(const QString& list, const QString& text) const
{
    const bool found = eventually([&] { return rows(list).contains(text); }, 20);
    if (!found)
        qWarning("%s lists: %s", qPrintable(list), qPrintable(rows(list)));
    return found;
}

void Driver::clickRow(const QString& list, const QString& text) const
{
    auto* view = find<QListView>(list);
    const auto row =
        view->model()->match(view->model()->index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchContains).value(0);
    if (!row.isValid())
        qFatal("No row says %s", qPrintable(text));
    view->scrollTo(row);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(row).center());
    QTest::qWait(0);
}

Window::Window(ui::ConnectRequest request, const QString& settings)
    : Driver(window)
    , preferences(settings.isEmpty() ? folder.filePath("settings.ini") : settings)
    , session(std::move(request))
{
    window.resize(1600, 1000);
    window.show();
}

bool Window::open(const QString& recording, int seconds)
{
    session.open(recording);
    return eventually([this] { return view().timeline() != nullptr && !view().stack().lanesBox().isEmpty(); }, seconds);
}

QString Window::shown() const
{
    const auto range = dashboard().range().shown();
    return QString("%1-%2")
        .arg(qRound(toSeconds(range.from.time_since_epoch())))
        .arg(qRound(toSeconds(range.to.time_since_epoch())));
}

QPoint Window::pointAt(double seconds, const QString& laneId) const
{
    const double y = boxOf(laneId).center().y() + 5;
    return QPointF(view().axis().x(Instant(fromSeconds(seconds))), y).toPoint();
}

QRectF Window::boxOf(const QString& laneId) const
{
    QTest::qWait(0);
    view().viewport()->repaint();
    for (const auto& slot : view().stack().lanes()) {
        if (slot.choice.id == laneId)
            return slot.box;
    }
    return {};
}

QPoint Window::spot(const QString& text) const
{
    view().viewport()->repaint();
    for (int y = 0; y < view().height(); y += 8) {
        for (int x = 0; x < view().width(); x += 8) {
            if (const auto* found = view().stack().hotspotAt(QPointF(x, y));
                found != nullptr && found->text.contains(text))
                return found->box.center().toPoint();
        }
    }
    qFatal("Nothing to click says %s", qPrintable(text));
}

void Window::clickAt(QPoint point) const
{
    QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, point);
}

void Window::doubleClickAt(QPoint point) const
{
    clickAt(point);
    QTest::mouseDClick(view().viewport(), Qt::LeftButton, {}, point);
}

void Window::hover(QPoint point) const
{
    moveMouse(view().viewport(), point, {}, {});
}

void Window::drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers, QWidget* widget) const
{
    widget = widget != nullptr ? widget : view().viewport();
    QTest::mousePress(widget, Qt::LeftButton, modifiers, from);
    for (const auto point : {(from + to) / 2, to})
        moveMouse(widget, point, Qt::LeftButton, modifiers);
    QTest::mouseRelease(widget, Qt::LeftButton, modifiers, to);
}

void Window::wheel(QPoint point, int notches, Qt::KeyboardModifiers modifiers) const
{
    QWheelEvent turn(point, view().viewport()->mapToGlobal(point), {}, {0, 120 * notches}, {}, modifiers,
                     Qt::NoScrollPhase, false);
    QApplication::sendEvent(view().viewport(), &turn);
}

} // namespace leaseline::test
