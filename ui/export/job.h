#pragma once

#include "model/base/result.h"
#include "model/feed/mailbox.h"
#include "model/feed/worker.h"

#include <QImage>

#include <atomic>
#include <map>

namespace leaseline::ui {

struct Output;

struct ExportStep {
    /// Charts can be drawn only on the GUI thread. A step that does not draw runs on a worker thread.
    bool draws = false;
    std::function<std::optional<Error>(Output&)> work;
};

using ExportPlan = std::vector<ExportStep>;

/// What the steps of an export have made so far.
struct Output {
    /// By path. They are written at the end: all of them, or none.
    std::map<QString, QByteArray> files;
    /// A folder to create first, if it is missing.
    QString folder;
    QImage image;
    QStringList warnings;
    /// A step may plan further steps, which run right after it.
    ExportPlan nextSteps;
    std::atomic<bool> isCancelled = false;
    /// A long step may say how far it is, from 0 to 1.
    std::atomic<double> stepDone = 0;

    /// What a user would open: the folder, or else the file that is no mere picture in another. It may be empty.
    QString mainPath() const;
};

/// Runs an export, for the window and the command line alike. One that fails or is cancelled touches no file.
class ExportJob : public QObject {
    Q_OBJECT

public:
    /// Starts with the event loop's next turn.
    explicit ExportJob(ExportPlan plan);
    /// Cancels the job, and does not wait for the step that is running.
    ~ExportJob() override;

    void cancel() { m_workspace->output.isCancelled = true; }
    /// From 0 to 1.
    double progress() const;
    /// Read these two only after `finished`.
    const Output& output() const { return m_workspace->output; }
    const std::optional<Error>& error() const { return m_error; }

signals:
    void finished();

private:
    /// What a running step needs, even after the job is destroyed.
    struct Workspace {
        Output output;
        feed::Worker worker;
    };

    void runNextStep(const std::optional<Error>& error);

    ExportPlan m_plan;
    size_t m_next = 0;
    std::optional<Error> m_error;
    feed::Mailbox m_mailbox;
    feed::BackgroundPtr<Workspace> m_workspace{new Workspace};
};

} // namespace leaseline::ui
