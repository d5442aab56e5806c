#pragma once

#include "ui/export/job.h"
#include "ui/session.h"

#include <QDialog>

class QLabel;
class QLineEdit;

namespace leaseline::ui {

/// Asks for a store and a past range. It keeps what was typed, so a failed import can be mended and tried again.
class ImportDialog : public QDialog {
public:
    ImportDialog(const Session& session, QWidget* parent);

    /// These two are valid once the dialog has been accepted.
    const ExportPlan& plan() const { return m_plan; }
    const QString& path() const { return m_path; }

    void accept() override;

private:
    QString text(const QString& field) const;

    const Session& m_session;
    std::map<QString, QLineEdit*> m_fields;
    QLabel* m_remark;
    ExportPlan m_plan;
    QString m_path;
};

} // namespace leaseline::ui
