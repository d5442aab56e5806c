#pragma once

#include "model/analysis/fold/analyzer.h"
#include "ui/export/plans.h"

#include <QCommandLineParser>

/// What the commands that write pictures and reports share.
namespace leaseline::app {

QList<QCommandLineOption> pictureOptions();
/// The format follows from the output's extension, unless one is given.
Result<ui::ExportOptions> exportOptionsFrom(const QCommandLineParser& arguments, std::optional<ui::Format> format = {});
/// Runs the export and returns the exit status. A slow one prints its progress, and an interrupt cancels it.
int runExport(ui::ExportPlan plan);

} // namespace leaseline::app
