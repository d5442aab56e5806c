#include "ui/menus/toolbar.h"

#include "ui/drawing.h"
#include "ui/widgets/menubutton.h"

#include <QLabel>

namespace leaseline::ui {

ToolBar::ToolBar(const Session& session, Dashboard& dashboard, const Parts& parts)
    : QToolBar("Main")
    , m_session(session)
    , m_dashboard(dashboard)
    , m_live(parts.view->live())
    , m_context(addMenuButton("Context", parts.contexts))
    , m_kind(new QLabel)
{
    setMovable(false);
    toggleViewAction()->setVisible(false);
    m_context->setMinimumWidth(150);
    addSeparator();
    addAction(m_live);
    widgetForAction(m_live)->setAccessibleName("Live");
    widgetForAction(m_live)->setMinimumWidth(104);
    addSeparator();
    addActions(parts.view->presets());
    addSeparator();
    addAction(parts.addMark);
    addMenuButton("Lanes", parts.lanes);

    m_kind->setAccessibleName("Kind of data");
    m_kind->setAlignment(Qt::AlignCenter);
    m_kind->setFont(uiFont(13, QFont::DemiBold));
    m_kind->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(m_kind);
    addActions(parts.exports);
    for (auto* action : actions()) {
        if (!action->shortcut().isEmpty())
            action->setToolTip(action->toolTip() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
    }
    connect(&dashboard.range(), &ViewRange::moved, this, &ToolBar::refresh);
}

void ToolBar::refresh()
{
    const auto timeline = m_dashboard.timeline();
    const auto& range = m_dashboard.range();
    const bool isPaused = range.isLive() && !range.isFollowing();
    m_live->setIconText(!range.isLive()      ? "Not live"
                        : m_session.isDemo() ? (isPaused ? "Back to now" : "▶ Playing")
                        : isPaused           ? "Back to live"
                                             : "● Live");
    m_kind->setText(m_session.isDemo()                    ? "Demo recording"
                    : isPaused && m_session.isRecording() ? "Still recording"
                                                          : "");

    QString name = "Choose a context";
    if (timeline != nullptr)
        name = m_context->fontMetrics().elidedText(timeline->run.context, Qt::ElideMiddle, 130)
               + (timeline->version.isEmpty()
                      ? ""
                      : " · " + m_context->fontMetrics().elidedText(timeline->version, Qt::ElideRight, 64));
    m_context->setToolTip(timeline != nullptr ? plainTooltip(timeline->run.context + ' ' + timeline->version)
                                              : QString());
    m_context->setText(escapeAmpersands(name));
}

QToolButton* ToolBar::addMenuButton(const QString& name, QMenu* menu)
{
    auto* button = new MenuButton(name, menu);
    addWidget(button);
    return button;
}

} // namespace leaseline::ui
