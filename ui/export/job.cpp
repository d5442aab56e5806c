#include "ui/export/job.h"

#include <QDir>
#include <QSaveFile>
#include <QTimer>

#include <list>

namespace leaseline::ui {

namespace {

Error cancelled()
{
    return {"It was cancelled, and nothing was written."};
}

std::optional<Error> writeFiles(Output& output)
{
    if (!output.folder.isEmpty() && !QDir().mkpath(output.folder))
        return Error{QString("Can't create the folder %1. Choose another place.").arg(output.folder)};
    const auto failure = [](const QSaveFile& file) {
        return Error{
            QString("Can't write %1: %2. Choose another place.").arg(file.fileName(), file.errorString().toLower())};
    };
    // Each goes to a file of its own first, and takes its name only when all are whole.
    std::list<QSaveFile> files;
    for (const auto& [path, content] : output.files) {
        auto& file = files.emplace_back(path);
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.flush())
            return failure(file);
    }
    if (output.isCancelled)
        return cancelled();
    for (auto& file : files) {
        if (!file.commit())
            return failure(file);
    }
    return std::nullopt;
}

} // namespace

ExportJob::ExportJob(ExportPlan plan)
    : m_plan(std::move(plan))
{
    m_plan.push_back({false, writeFiles});
    QTimer::singleShot(0, this, [this] { goOn({}); });
}

ExportJob::~ExportJob()
{
    cancel();
}

double ExportJob::progress() const
{
    // Writing the files takes no time to speak of.
    return std::clamp((double(m_next) - 1 + m_output.stepDone) / double(std::max<size_t>(1, m_plan.size() - 1)), 0.0,
                      1.0);
}

void ExportJob::goOn(const std::optional<Error>& error)
{
    if (error || m_next == m_plan.size() || m_output.isCancelled) {
        if (error || m_next < m_plan.size())
            m_error = m_output.isCancelled ? cancelled() : error;
        emit finished();
        return;
    }
    m_output.stepDone = 0;
    const auto& step = m_plan[m_next++];
    const auto run = [this, &step] {
        QMetaObject::invokeMethod(
            this, [this, outcome = step.work(m_output)] { goOn(outcome); }, Qt::QueuedConnection);
    };
    step.draws ? QTimer::singleShot(0, this, run) : m_worker.post(run);
}

} // namespace leaseline::ui
