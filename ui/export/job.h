#pragma once

#include "model/base/result.h"
#include "model/feed/worker.h"

#include <QImage>

#include <atomic>
#include <map>

namespace leaseline::ui {

/// What the steps of an export have made so far.
struct Output {
    /// By path. They are written at the end: all of them, or none.
    std::map<QString, QByteArray> files;
    /// Is created first, if it is missing.
    QString folder;
    QImage image;
    QStringList warnings;
    std::atomic<bool> isCancelled = false;
    /// A long step may say how far it is, from 0 to 1.
    std::atomic<double> stepDone = 0;
};

struct ExportStep {
    /// Charts can be drawn only on the GUI thread. All other steps keep off it.
    bool draws = false;
    std::function<std::optional<Error>(Output&)> work;
};

using ExportPlan = std::vector<ExportStep>;

/// Runs an export, for the window and the command line alike. One that fails or is cancelled touches no file.
class ExportJob : public QObject {
    Q_OBJECT

public:
    /// Starts with the event loop's next turn.
    explicit ExportJob(ExportPlan plan);
    ~ExportJob() override;

    void cancel() { m_output.isCancelled = true; }
    /// From 0 to 1.
    double progress() const;
    /// Once it has finished.
    const Output& output() const { return m_output; }
    const std::optional<Error>& error() const { return m_error; }

signals:

    void finished();

private:
    void goOn(const std::optional<Error>& error);

    ExportPlan m_plan;
    size_t m_next = 0;
    Output m_output;
    std::optional<Error> m_error;
    feed::Worker m_worker;
};

} // namespace leaseline::ui
