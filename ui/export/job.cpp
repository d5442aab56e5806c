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
    // Each is written to a temporary file first, and renamed only when all of them are complete.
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

QString Output::mainPath() const
{
    return !folder.isEmpty() || files.empty()
               ? folder
               : std::ranges::min_element(files, {}, [](const auto& file) { return file.first.size(); })->first;
}

ExportJob::ExportJob(ExportPlan plan)
    : m_plan(std::move(plan))
{
    m_plan.push_back({false, writeFiles});
    QTimer::singleShot(0, this, [this] { runNextStep({}); });
}

ExportJob::~ExportJob()
{
    cancel();
}

double ExportJob::progress() const
{
    // Writing the files takes no time to speak of.
    return std::clamp((double(m_next) - 1 + output().stepDone) / double(std::max<size_t>(1, m_plan.size() - 1)), 0.0,
                      1.0);
}

void ExportJob::runNextStep(const std::optional<Error>& error)
{
    auto& output = m_workspace->output;
    const auto planned = std::exchange(output.nextSteps, {});
    m_plan.insert(m_plan.begin() + std::ptrdiff_t(m_next), planned.begin(), planned.end());
    if (error || m_next == m_plan.size() || output.isCancelled) {
        if (error || m_next < m_plan.size())
            m_error = output.isCancelled ? cancelled() : error;
        emit finished();
        return;
    }
    output.stepDone = 0;
    const auto& step = m_plan[m_next++];
    const auto run = [this, &output, work = step.work, toJob = m_mailbox.address()] {
        toJob.send([this, outcome = work(output)] { runNextStep(outcome); });
    };
    step.draws ? QTimer::singleShot(0, this, run) : m_workspace->worker.post(run);
}

} // namespace leaseline::ui
