#pragma once

#include "ui/export/job.h"
#include "ui/widgets/banner.h"

#include <QTimer>

namespace leaseline::ui {

/// Tells how something that the user asked for went, and shows a slow export's progress with a way to cancel it.
class ResultBanner : public Banner {
public:
    explicit ResultBanner(const Theme& theme);

    /// A message of the level `Good` disappears after a few seconds. Any other stays until it is closed.
    /// With a path, it offers to open that file or folder, and stays.
    void announce(Level level, const QString& text, const QString& path = {});
    /// Runs the plan, unless another is still running. `whenDone` gives the message for a success.
    void run(ExportPlan plan, const std::function<QString(const Output&)>& whenDone = describeFiles,
             const QString& doing = "Exporting");

private:
    static QString describeFiles(const Output& output);
    void showProgress();

    QTimer m_expiry;
    QTimer m_progressTick;
    QString m_doing;
    QString m_offered;
    ExportJob* m_job = nullptr;
};

} // namespace leaseline::ui
