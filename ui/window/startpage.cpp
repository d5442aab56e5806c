#include "ui/window/startpage.h"

#include "model/base/text.h"
#include "ui/window/notices.h"

#include <QAction>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace leaseline::ui {

namespace {

QLabel* headingLabel(const QString& text, const QFont& font, QPalette::ColorRole role = QPalette::WindowText)
{
    auto* label = new QLabel(text);
    label->setFont(font);
    label->setForegroundRole(role);
    return label;
}

} // namespace

StartPage::StartPage(const Session& session, const Preferences& preferences)
    : m_session(session)
    , m_preferences(preferences)
    , m_contexts(new EntryList(preferences.theme(), "Contexts",
                               "Your kubeconfig's contexts appear here. Leaseline looks where kubectl does."))
    , m_files(new EntryList(preferences.theme(), "Recent recordings", "Each live run is recorded, and appears here."))
    , m_buttons(new QHBoxLayout)
{
    setAccessibleName("Start page");
    auto* cards = new QHBoxLayout;
    cards->setSpacing(14);
    cards->addWidget(createCard("Watch and record a cluster", m_contexts, &StartPage::contextChosen), 1);
    cards->addWidget(createCard("Open a recent recording", m_files, &StartPage::fileChosen), 1);
    m_buttons->setAlignment(Qt::AlignLeft);
    m_buttons->setSpacing(8);

    auto* content = new QWidget;
    content->setMaximumSize(1000, 560);
    auto* column = new QVBoxLayout(content);
    column->addWidget(headingLabel("Leaseline", uiFont(30, QFont::DemiBold)));
    column->addWidget(headingLabel("A flight recorder for a Kubernetes control plane. It only reads.", uiFont(15),
                                   QPalette::PlaceholderText));
    column->addSpacing(18);
    column->addLayout(cards, 1);
    column->addSpacing(8);
    column->addLayout(m_buttons);
    (new QHBoxLayout(this))->addWidget(content);
    setFocusProxy(m_contexts);
}

QWidget* StartPage::createCard(const QString& title, EntryList* list, void (StartPage::*chosen)(const QString&))
{
    auto* card = new QFrame;
    card->setObjectName("card");
    auto* heading = headingLabel(title, uiFont(15, QFont::DemiBold));
    heading->setContentsMargins(12, 8, 12, 2);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(4, 4, 4, 6);
    column->addWidget(heading);
    column->addWidget(list);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    // Some styles report one click as both `clicked` and `activated`. The first hides the page, so the second is
    // ignored.
    for (const auto signal : {&EntryList::clicked, &EntryList::activated})
        connect(list, signal, this, [=, this](const QModelIndex& index) {
            if (isVisible())
                std::invoke(chosen, this, QString(list->entry(index.row()).key));
        });
    return card;
}

void StartPage::offer(QAction* action)
{
    auto* button = new QPushButton(action->text().remove('&'));
    button->setMinimumHeight(34);

    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    m_buttons->addWidget(button);
}

void StartPage::refresh()
{
    std::vector<Entry> contexts;
    for (const auto& context : m_session.contexts()) {
        const bool isRecorded = m_session.isRecording(context);
        contexts.push_back({context,
                            {},
                            isRecorded ? Level::Good : Level::Neutral,
                            plainLine(context),
                            isRecorded ? "being recorded" : "connect, and start a recording"});
    }
    m_contexts->setEntries(std::move(contexts));

    std::vector<Entry> files;
    for (const auto& path : m_preferences.values().recentFiles) {
        if (const QFileInfo file(path); file.exists())
            files.push_back({path,
                             {},
                             Level::Neutral,
                             plainLine(file.fileName()),
                             file.lastModified().toString("yyyy-MM-dd HH:mm") + " · " + formatBytes(double(file.size()))
                                 + " · " + plainLine(shortPath(file.path()))});
    }
    m_files->setEntries(std::move(files));
}

} // namespace leaseline::ui
