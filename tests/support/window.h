#pragma once

#include "ui/window/mainwindow.h"

#include <QScopeGuard>
#include <QTemporaryDir>

namespace leaseline::test {

/// Finds, drives and reads a window's widgets by their accessible names, as a user with a screen reader would.
class Driver {
public:
    explicit Driver(QWidget& top)
        : m_top(top)
    {
    }

    template <typename Widget = QWidget>
    Widget* findIfAny(const QString& name) const
    {
        for (auto* widget : m_top.findChildren<Widget*>()) {
            if (widget->accessibleName() == name)
                return widget;
        }
        return nullptr;
    }
    template <typename Widget = QWidget>
    Widget* find(const QString& name) const
    {
        auto* widget = findIfAny<Widget>(name);
        if (widget == nullptr)
            qFatal("No widget is called %s", qPrintable(name));
        return widget;
    }

    /// Waits until the widget shows this text.
    [[nodiscard]] bool says(const QString& name, const QString& text) const;
    /// Clicks the visible button that has this text.
    void click(const QString& text) const;
    /// Follows these entries from the menu bar with the mouse.
    void choose(const QStringList& entries) const;
    static void chooseIn(QMenu* menu, const QStringList& entries);
    /// Sends the key to the widget that has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
    QString rows(const QString& list, Qt::ItemDataRole role = Qt::DisplayRole) const;
    /// Waits until a row of the list has this text.
    [[nodiscard]] bool lists(const QString& list, const QString& text) const;
    /// Clicks the first row that has this text.
    void clickRow(const QString& list, const QString& text) const;

private:
    QWidget& m_top;
};

/// The real main window, with settings of its own unless a file is named.
class Window : public Driver {
public:
    explicit Window(ui::ConnectRequest request = {}, const QString& settings = {});

    /// Opens the recording, and waits until it is drawn.
    [[nodiscard]] bool open(const QString& recording, int seconds = 30);
    ui::Dashboard& dashboard() const { return *window.findChild<ui::Dashboard*>(); }
    ui::TimelineView& view() const { return dashboard().view(); }
    /// What is shown, in whole seconds: `30-60`.
    QString shown() const;

    /// In the middle of a lane, at that second of the run.
    QPoint pointAt(double seconds, const QString& laneId = "pending") const;
    QRectF boxOf(const QString& laneId) const;
    /// The middle of the legend or the flag that has this text.
    QPoint spot(const QString& text) const;
    void clickAt(QPoint point) const;
    void doubleClickAt(QPoint point) const;
    void hover(QPoint point) const;
    /// Drags in the lanes, unless another widget is given.
    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}, QWidget* widget = nullptr) const;
    void wheel(QPoint point, int notches, Qt::KeyboardModifiers modifiers = {}) const;

    QTemporaryDir folder;
    /// The session completes its recording in the background, which must be over before a test's folders are removed.
    QScopeGuard<void (*)()> cleanUp{&feed::waitForBackgroundCleanUp};
    ui::Preferences preferences;
    ui::Session session;
    ui::MainWindow window{session, preferences};
};

} // namespace leaseline::test
