#pragma once

#include "ui/export/plans.h"
#include "ui/latesttask.h"
#include "ui/preferences.h"

#include <QDialog>
#include <QTimer>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace leaseline::ui {

class ReportPreview;

/// Asks for the author's part of a report, and shows the pages as they will be. It keeps what was typed.
class ReportDialog : public QDialog {
public:
    struct Choice {
        QString description;
        Span range;
        /// The baseline is cut to the phase of this name if there is one, and otherwise to the same offsets.
        QString phase;
    };

    ReportDialog(const Preferences& preferences, QWidget* parent);

    /// `options` gives the folder and the name to start from.
    void offer(std::shared_ptr<const Timeline> timeline, std::vector<Choice> choices, ExportOptions options);
    void setBaseline(const QStringList& paths);

    /// These two are valid once the dialog has been accepted.
    ExportPlan plan() const;
    QString path() const;

private:
    struct Prepared {
        report::ReportRequest request;
        report::RunReport report;
    };
    /// The recordings of the baseline, by path. Only the worker reads and writes it.
    using Loaded = std::map<QString, std::shared_ptr<const Timeline>>;

    QFormLayout* createForm();
    ExportOptions options() const;
    void changed();
    void prepare();
    void showPrepared(const Result<Prepared>& prepared);
    void check();

    const Preferences& m_preferences;
    std::shared_ptr<const Timeline> m_timeline;
    std::vector<Choice> m_choices;
    ExportOptions m_options;
    QStringList m_baselinePaths;
    std::shared_ptr<Loaded> m_loaded = std::make_shared<Loaded>();
    /// Nothing while the preview is behind the fields.
    std::optional<Result<report::ReportRequest>> m_request;
    QTimer m_rest;
    LatestTask m_preparing;
    QLineEdit* m_title;
    QPlainTextEdit* m_note;
    QComboBox* m_range;
    QPlainTextEdit* m_requirements;
    QPushButton* m_baseline;
    QComboBox* m_format;
    QComboBox* m_paper;
    QLineEdit* m_path;
    QLabel* m_remark;
    QPushButton* m_save;
    ReportPreview* m_preview;
};

} // namespace leaseline::ui
