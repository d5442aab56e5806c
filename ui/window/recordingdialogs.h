#pragma once

#include "ui/preferences.h"

namespace leaseline::ui {

/// Both give nothing if the user cancels.
QString askForRecording(QWidget* parent, const Preferences& preferences, const QString& title);
QStringList askForBaseline(QWidget* parent, const Preferences& preferences);

} // namespace leaseline::ui
