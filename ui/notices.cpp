#include "ui/notices.h"

#include "model/analysis/sources.h"
#include "model/analysis/wording.h"
#include "model/base/text.h"

#include <QDir>
#include <QFileInfo>

namespace leaseline::ui {

std::optional<std::pair<QString, QString>> placeholderOf(const Session& session)
{
    const auto* feed = session.feed();
    if (!session.problem().isEmpty())
        return {{"No cluster to show",
                 session.problem() + "\n\nLeaseline keeps trying, and starts as soon as this is mended."}};
    if (feed == nullptr)
        return {{"Reading the kubeconfig…", {}}};
    if (const auto progress = session.progress())
        return {{"Opening " + QFileInfo(feed->path()).fileName(), formatNumber(std::floor(100 * *progress)) + '%'}};
    if (feed->timeline().end > Instant())
        return std::nullopt;
    if (session.isRecording())
        return {{"Connecting…", {}}};
    if (!feed->problem().isEmpty())
        return {{"This file can't be shown", feed->problem()}};
    return {{"This recording is empty", "It is shown as soon as something is written to it."}};
}

Notice clusterNoticeOf(const Session& session)
{
    if (!session.isRecording())
        return {};
    const auto& timeline = session.feed()->timeline();
    if (const auto source = analysis::whyUnusable(timeline))
        return {Level::Bad, QString("Can't use the API server at %1: %2. %3 Leaseline keeps trying.")
                                .arg(timeline.run.server, source->detail, source->nextStep)
                                .simplified()};

    QStringList pods;
    for (const auto& route : timeline.routes) {
        const auto* gap = timeline.healthOf({Source::Scheduler, route.name}).openGap();
        if (route.tokenWithheld && gap != nullptr && gap->cause == GapCause::Denied && !gap->upstream)
            pods << route.address.section(':', 0, 0);
    }
    if (pods.isEmpty())
        return {};
    return {Level::Warning,
            "Scheduler metrics need your token. It was not sent to " + listSome(pods, 5)
                + ": only a mirror pod on a control-plane node is trusted, because whoever runs the pod could use the "
                  "token as you.",
            true};
}

QString statusOf(const Session& session)
{
    const auto* feed = session.feed();
    if (feed == nullptr || feed->timeline().end == Instant())
        return {};
    const auto& timeline = feed->timeline();
    const QFileInfo file(feed->path());
    const QString home = QDir::homePath() + '/';
    const auto name =
        QDir::toNativeSeparators(feed->path().startsWith(home) ? "~/" + feed->path().mid(home.size()) : feed->path());
    QStringList parts;
    if (!session.isRecording())
        parts << (feed->isLive() ? "Following " : "") + name << formatBytes(double(file.size()))
              << analysis::describeRange(timeline, timeline.whole());
    else if (!feed->problem().isEmpty())
        parts << "Not recording";
    else
        parts << "Recording to " + name << formatBytes(double(file.size()));
    if (feed->isLive() && !timeline.routes.empty()) {
        const auto answering = std::ranges::count_if(timeline.routes, [&](const SchedulerRoute& route) {
            return timeline.healthOf({Source::Scheduler, route.name}).isGood();
        });
        parts << QString::number(answering) + " of " + counted(std::ssize(timeline.routes), "scheduler") + " answering";
    }
    parts << "every " + formatDuration(timeline.run.interval);
    return parts.join(" · ");
}

} // namespace leaseline::ui
