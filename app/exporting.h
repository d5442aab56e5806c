#pragma once

#include "model/analysis/fold/analyzer.h"
#include "ui/export/plans.h"

#include <QCommandLineParser>

/// What the commands that write pictures and reports share.
namespace leaseline::app {

QList<QCommandLineOption> pictureOptions();
/// The format follows from the output's extension, unless one is given.
Result<ui::ExportOptions> exportOptionsFrom(const QCommandLineParser& arguments, std::optional<ui::Format> format = {});
/// Shows the progress of a slow one, and an interrupt cancels it. Gives the exit status.
int runExport(ui::ExportPlan plan);

} // namespace leaseline::app
