#pragma once

#include "ui/latesttask.h"
#include "ui/window/dashboard.h"
#include "ui/window/exportdialog.h"
#include "ui/window/reportdialog.h"
#include "ui/window/resultbanner.h"

namespace leaseline::ui {

/// A PNG in the window's theme, under a name that no file in the last export's folder has.
ExportOptions usualOptions(const Preferences& preferences, const QString& name);
/// Shows the dialog, and remembers the folder that is chosen.
void askForExport(ExportDialog::Offer offer, Preferences& preferences, QWidget* parent,
                  const std::function<void(Span, const ExportOptions&)>& start);
/// For `ResultBanner::run`.
QString copyToClipboard(const Output& output);

/// Exports the dashboard's selection, else what it shows. Each export holds a snapshot, so the run goes on.
class Exporter {
public:
    Exporter(const Session& session, Dashboard& dashboard, Preferences& preferences, ResultBanner& banner)
        : m_session(session)
        , m_dashboard(dashboard)
        , m_preferences(preferences)
        , m_banner(banner)
    {
    }

    void savePicture();
    /// Copies one lane, or all shown lanes if the id is empty.
    void copyPicture(const QString& laneId = {});
    void copySummary();
    void ask(const QString& laneId = {});
    void askForReport();

private:
    ExportOptions options() const;

    const Session& m_session;
    Dashboard& m_dashboard;
    Preferences& m_preferences;
    ResultBanner& m_banner;
    LatestTask m_summarizing;
    ReportDialog* m_reportDialog = nullptr;
};

} // namespace leaseline::ui
