#include "app/options.h"
#include "model/feed/livefeed.h"
#include "model/report/status/sources.h"
#include "model/report/status/traffic.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTimer>

#include <cmath>

namespace leaseline::app {

namespace {

using report::SourceStatus;
using State = SourceStatus::State;

/// How long to wait after the first answers, because a list can succeed and the watch after it still be refused.
constexpr auto settlingTime = 400ms;

QString toText(const std::vector<SourceStatus>& sources, const Timeline& timeline)
{
    qsizetype width = 0;
    for (const auto& source : sources)
        width = std::max(width, source.title().size() + 2);
    constexpr qsizetype stateWidth = 13;
    const QString indent(width + stateWidth, ' ');
    QString text = "Context " + timeline.run.context + ", " + timeline.run.server + "\n\n";
    for (const auto& source : sources) {
        text += source.title().leftJustified(width) + source.stateName.leftJustified(stateWidth) + source.detail + '\n';
        if (!source.address.isEmpty())
            text += indent + "route: " + source.route + ' ' + source.address + '\n';
        if (!source.nextStep.isEmpty())
            text += indent + "next: " + source.nextStep + '\n';
    }
    return text;
}

QJsonValue toJson(const std::optional<report::Traffic>& traffic)
{
    if (!traffic)
        return {};
    return QJsonObject{{"bytesPerSecond", std::round(traffic->withoutLoad)},
                       {"bytesPerPod", traffic->perPod},
                       {"bytesPerPodIfShed", traffic->perPodIfShed},
                       {"leavesOutPrometheus", traffic->lacksStore}};
}

/// There is no traffic to tell of if the API server can't be used.
QString toJson(const std::vector<SourceStatus>& sources, const std::optional<report::Traffic>& traffic)
{
    QJsonArray list;
    for (const auto& source : sources) {
        // A script that prints only the detail still shows what to do.
        const auto detail = source.nextStep.isEmpty() ? source.detail : source.detail + ". " + source.nextStep;
        list.append(QJsonObject{{"source", nameOf(source.target.source)},
                                {"target", source.target.name},
                                {"route", source.route},
                                {"address", source.address.isEmpty() ? QJsonValue() : source.address},
                                {"ok", source.state == State::Ok},
                                {"state", source.stateName},
                                {"isFault", source.state == State::Failing},
                                {"detail", detail}});
    }
    return QString::fromUtf8(QJsonDocument(QJsonObject{{"schemaVersion", 1},
                                                       {"ok", traffic.has_value()},
                                                       {"sources", list},
                                                       {"traffic", toJson(traffic)}})
                                 .toJson());
}

int runCheck(const QCommandLineParser& arguments)
{
    auto settings = settingsFrom(arguments);
    if (!settings)
        return fail(settings.error(), WrongUsage);
    const bool wantsJson = arguments.isSet("json");
    const auto access = accessFrom(arguments);
    if (!access) {
        const SourceStatus status{Target::only(Source::ApiServer), "none", {}, State::Failing, "no-kubeconfig",
                                  access.error().message};
        if (wantsJson && printResult(toJson({status}, std::nullopt)) != Done)
            return Failed;
        return fail(access.error());
    }

    settings->looksForPrometheus = !settings->prometheus;
    feed::LiveFeed feed({});
    QObject::connect(&feed, &feed::LiveFeed::ready, [] { QTimer::singleShot(settlingTime, QCoreApplication::quit); });
    feed.start(*access, *settings);
    QCoreApplication::exec();

    const auto& timeline = feed.timeline();
    const auto sources = report::sourcesOf(timeline);
    const auto unusable = report::whyUnusable(timeline);
    const auto traffic = unusable ? std::nullopt : std::optional(report::trafficOf(timeline));
    const QString estimate = traffic ? '\n' + report::describe(*traffic) + '\n' : QString();
    if (printResult(wantsJson ? toJson(sources, traffic) : toText(sources, timeline) + estimate) != Done)
        return Failed;
    if (unusable)
        return fail(
            {QString("The API server can't be used: %1. %2").arg(unusable->detail, unusable->nextStep).trimmed()});
    return Done;
}

} // namespace

Command checkCommand()
{
    return {.name = "check",
            .synopses = {"[CONNECTION] [--json]"},
            .description = "Say what can be reached, by which route, and what is missing.",
            .options = QList<QCommandLineOption>{{"json", "Print JSON, for scripts."}} + connectionOptions(),
            .run = runCheck};
}

} // namespace leaseline::app
