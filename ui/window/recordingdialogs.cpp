#include "ui/window/recordingdialogs.h"

#include "ui/session.h"

#include <QFileDialog>

namespace leaseline::ui {

namespace {

const char* const recordingsFilter = "Recordings (*.leaseline);;All files (*)";

QString lastRecordingsFolder(const Preferences& preferences)
{
    const auto recent = preferences.values().recentFiles.value(0);
    return recent.isEmpty() ? Session::recordingsFolder() : QFileInfo(recent).path();
}

} // namespace

QString askForRecording(QWidget* parent, const Preferences& preferences, const QString& title)
{
    return QFileDialog::getOpenFileName(parent, title, lastRecordingsFolder(preferences), recordingsFilter);
}

QStringList askForBaseline(QWidget* parent, const Preferences& preferences)
{
    return QFileDialog::getOpenFileNames(parent, "The baseline: one run, or several to show the noise",
                                         lastRecordingsFolder(preferences), recordingsFilter);
}

} // namespace leaseline::ui
