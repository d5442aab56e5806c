#pragma once

#include "ui/preferences.h"
#include "ui/session.h"
#include "ui/widgets/entrylist.h"

namespace leaseline::ui {

/// Offers the kubeconfig's contexts, recent recordings, and the demo.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(const Session& session, const Preferences& preferences);

    void refresh();
    /// Adds a button for the action below the lists.
    void offer(QAction* action);

signals:
    void contextChosen(const QString& context);
    void fileChosen(const QString& path);

private:
    QWidget* createCard(const QString& title, EntryList* list, void (StartPage::*chosen)(const QString&));

    const Session& m_session;
    const Preferences& m_preferences;
    EntryList* m_contexts;
    EntryList* m_files;
    QLayout* m_buttons;
};

} // namespace leaseline::ui
