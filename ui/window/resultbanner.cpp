#include "ui/window/resultbanner.h"

#include "model/base/text.h"

#include <QDesktopServices>
#include <QDir>
#include <QUrl>

namespace leaseline::ui {

ResultBanner::ResultBanner(const Theme& theme)
    : Banner(theme, "Result")
{
    m_expiry.setSingleShot(true);
    m_expiry.setInterval(10s);
    connect(&m_expiry, &QTimer::timeout, this, &QWidget::hide);
    connect(&m_progressTick, &QTimer::timeout, this, &ResultBanner::showProgress);
    connect(this, &Banner::clicked, this, [this] { m_job != nullptr ? m_job->cancel() : hide(); });
    connect(this, &Banner::offerTaken, this, [this] {
        if (QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(m_offered).absoluteFilePath())))
            hide();
        else
            announce(Level::Warning, "This desktop has no program to open " + QDir::toNativeSeparators(m_offered)
                                         + ". Open it yourself.");
    });
}

void ResultBanner::announce(Level level, const QString& text, const QString& path)
{
    m_offered = path;
    setMessage(level, printable(text, u"\n"), m_job != nullptr ? QString() : "Close", path.isEmpty() ? "" : "Open");
    level == Level::Good&& path.isEmpty() ? m_expiry.start() : m_expiry.stop();
}

void ResultBanner::run(ExportPlan plan, const std::function<QString(const Output&)>& whenDone, const QString& doing)
{
    if (m_job != nullptr) {
        announce(Level::Warning, m_doing + " is still under way. Wait for it, or cancel it.");
        m_progressTick.start(2s);
        return;
    }
    m_job = new ExportJob(std::move(plan));
    m_job->setParent(this);
    m_doing = doing;
    m_progressTick.start(300ms);

    connect(m_job, &ExportJob::finished, this, [this, whenDone] {
        auto* job = std::exchange(m_job, nullptr);
        job->deleteLater();
        m_progressTick.stop();
        const auto& output = job->output();
        if (job->error())
            announce(output.isCancelled ? Level::Neutral : Level::Bad, job->error()->message);
        else
            announce(output.warnings.isEmpty() ? Level::Good : Level::Warning,
                     (QStringList(whenDone(output)) + output.warnings).join('\n'), output.mainPath());
    });
}

QString ResultBanner::describeFiles(const Output& output)
{
    QStringList paths;
    for (const auto& [path, content] : output.files)
        paths << printable(QDir::toNativeSeparators(path));
    return "Saved " + listSome(paths);
}

void ResultBanner::showProgress()
{
    m_expiry.stop();
    setMessage(Level::Neutral, m_doing + QString("… %1%").arg(int(100 * m_job->progress())), "Cancel");
}

} // namespace leaseline::ui
