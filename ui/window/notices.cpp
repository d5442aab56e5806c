#include "ui/window/notices.h"

#include "model/base/text.h"
#include "model/report/status/sources.h"
#include "model/report/wording/wording.h"

#include <QDir>
#include <QFileInfo>

namespace leaseline::ui {

namespace {

QStringList podsThatNeedToken(const Timeline& timeline, const ComponentState& scheduler)
{
    QStringList pods;
    for (const auto& route : scheduler.routes) {
        const auto& health = timeline.healthOf({Source::Scheduler, route.name});
        // A replica that was never in reach may have a failure and no gap.
        const auto* failure = health.isBlank() && health.lastFailure() ? &*health.lastFailure() : health.openGap();
        if (route.tokenWithheld && failure != nullptr && failure->cause == GapCause::Denied && !failure->upstream)
            pods << route.address.section(':', 0, 0);
    }
    return pods;
}

} // namespace

std::optional<std::pair<QString, QString>> placeholderOf(const Session& session)
{
    const auto* feed = session.feed();
    if (feed == nullptr)
        return {{"Reading the kubeconfig…", {}}};
    if (const auto progress = session.progress())
        return {{"Opening " + printable(QFileInfo(feed->path()).fileName()),
                 formatNumber(std::floor(100 * *progress)) + '%'}};
    if (feed->timeline().end > Instant())
        return std::nullopt;
    if (session.isRecording() || (session.isDemo() && feed->problem().isEmpty()))
        return {{session.isDemo() ? "Opening the demo…" : "Connecting…", {}}};
    if (!feed->problem().isEmpty())
        return {{"This file can't be shown", printable(feed->problem())}};
    return {{"This recording is empty", "It is shown as soon as something is written to it."}};
}

Notice clusterNoticeOf(const Session& session)
{
    if (!session.problem().isEmpty() && session.isDemo())
        return {Level::Neutral,
                "There is no cluster to show, so this is a recording of a real load test in the lab. "
                    + session.problem(),
                Notice::Remedy::StartPage};
    if (!session.problem().isEmpty())
        return {Level::Warning, session.problem() + " Leaseline keeps trying, and starts as soon as this is mended."};
    if (!session.isRecording())
        return {};
    const auto& timeline = session.feed()->timeline();
    if (const auto source = report::whyUnusable(timeline))
        return {Level::Bad,
                QString("Can't use the API server at %1: %2. %3 Leaseline keeps trying.")
                    .arg(timeline.run.server, source->detail, source->nextStep)
                    .simplified(),
                Notice::Remedy::StartPage};

    const auto ofDefault = podsThatNeedToken(timeline, timeline.scheduler());
    auto pods = ofDefault;
    for (const auto& [key, other] : timeline.otherSchedulers)
        pods += podsThatNeedToken(timeline, other.state);
    if (pods.isEmpty())
        return {};
    return {ofDefault.isEmpty() ? Level::Neutral : Level::Warning,
            "Scheduler metrics need your token. It was not sent to " + listSome(pods, 5)
                + ": only a mirror pod on a control-plane node is trusted, because whoever runs the pod could use the "
                  "token as you.",
            Notice::Remedy::Trust};
}

QString statusOf(const Session& session)
{
    const auto* feed = session.feed();
    if (feed == nullptr || feed->timeline().end == Instant())
        return {};
    const auto& timeline = feed->timeline();
    const QFileInfo file(feed->path());
    const auto name = shortPath(feed->path());
    QStringList parts;
    if (session.isDemo())
        parts << "The demo: a recording of a real control plane in the lab"
              << report::describeRange(timeline, timeline.whole());
    else if (!session.isRecording())
        parts << (feed->isLive() ? "Following " : "") + name << formatBytes(double(file.size()))
              << report::describeRange(timeline, timeline.whole());
    else if (!feed->problem().isEmpty())
        parts << "Not recording";
    else
        parts << "Recording to " + name << formatBytes(double(file.size()));
    if (feed->isLive() && !timeline.scheduler().routes.empty()) {
        const auto answering = std::ranges::count_if(timeline.scheduler().routes, [&](const ScrapeRoute& route) {
            return timeline.healthOf({Source::Scheduler, route.name}).isGood();
        });
        parts << QString::number(answering) + " of " + counted(std::ssize(timeline.scheduler().routes), "scheduler")
                     + " answering";
    }
    parts << "every " + formatDuration(timeline.scrapeInterval());
    return parts.join(" · ");
}

QString shortPath(const QString& path)
{
    const QString home = QDir::homePath();
    return QDir::toNativeSeparators((path + '/').startsWith(home + '/') ? '~' + path.mid(home.size()) : path);
}

} // namespace leaseline::ui
