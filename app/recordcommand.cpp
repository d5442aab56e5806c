#include "app/interrupts.h"
#include "app/options.h"
#include "model/analysis/wording.h"
#include "model/base/text.h"
#include "model/feed/livefeed.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace leaseline::app {

namespace {

/// Tells the terminal of each change of leader, each gap and finding as it opens, and trouble with the file.
class Commentary {
public:
    explicit Commentary(const feed::Feed& feed)
        : m_feed(feed)
    {
    }

    void update()
    {
        using namespace analysis;
        const auto& timeline = m_feed.timeline();
        for (; m_changes < timeline.changes.size(); ++m_changes) {
            const auto& change = timeline.changes[m_changes];
            say(change.at, headlineOf(change) + ", " + explanationOf(change));
        }
        for (const auto& [target, health] : timeline.health) {
            for (auto& told = m_gaps[target]; told < health.gaps().size(); ++told) {
                const auto& gap = health.gaps()[told];
                say(gap.span.from,
                    QString("%1: %2: %3. %4").arg(titleOf(target), nameOf(gap.cause), gap.detail, gap.nextStep));
            }
        }
        for (; m_findings < timeline.findings.size(); ++m_findings) {
            const auto& finding = timeline.findings[m_findings];
            say(finding.span.from, finding.id + ": " + finding.message);
        }
        if (std::exchange(m_problem, m_feed.problem()) != m_feed.problem())
            say(timeline.end,
                m_problem.isEmpty() ? "The file is being written again, and nothing was lost." : m_problem);
    }

private:
    void say(Instant time, const QString& text) const
    {
        printProgress(analysis::timeOfDay(m_feed.timeline(), time) + "  " + text.trimmed());
    }

    const feed::Feed& m_feed;
    size_t m_changes = 0;
    size_t m_findings = 0;
    std::map<Target, size_t> m_gaps;
    QString m_problem;
};

int runRecord(const QCommandLineParser& arguments)
{
    const auto path = arguments.value("output");
    if (path.isEmpty())
        return fail({"record needs --output FILE."}, WrongUsage);
    const auto settings = settingsFrom(arguments);
    if (!settings)
        return fail(settings.error(), WrongUsage);
    QTimer limit;
    if (arguments.isSet("duration")) {
        // Qt's timers end at 24 days.
        const auto duration = durationFrom(arguments, "duration", 500h);
        if (!duration)
            return fail(duration.error(), WrongUsage);
        limit.setInterval(toTimeout(*duration));
    }
    const auto access = accessFrom(arguments);
    if (!access)
        return fail(access.error());

    quitOnInterrupt();
    feed::LiveFeed feed(path);
    if (!feed.problem().isEmpty())
        return fail({feed.problem()});
    Commentary commentary(feed);
    const auto commenting = QObject::connect(&feed, &feed::Feed::changed, [&] { commentary.update(); });
    QObject::connect(&feed, &feed::LiveFeed::ready, [&] {
        printProgress(QString("Recording %1 to %2. Ctrl+C ends it.").arg(feed.timeline().run.context, path));
    });
    feed.start(*access, *settings);
    if (limit.interval() > 0) {
        QObject::connect(&limit, &QTimer::timeout, QCoreApplication::quit);
        limit.setTimerType(Qt::PreciseTimer);
        limit.start();
    }
    QCoreApplication::exec();

    QObject::disconnect(commenting);
    feed.stop();
    if (!feed.problem().isEmpty())
        return fail({path + " lacks the end of the run, which could not be written. What it holds can be read."});
    printProgress(
        QString("Wrote %1: %2, %3.")
            .arg(path, formatDuration(feed.timeline().whole().length()), formatBytes(double(QFileInfo(path).size()))));
    return Done;
}

} // namespace

Command recordCommand()
{
    return {.name = "record",
            .synopsis = "[CONNECTION] --output FILE [--duration 10m]",
            .description = "Record a cluster without a window, until the time is up or you interrupt it.",
            .options =
                QList<QCommandLineOption>{{"output", "The recording to create. It is never overwritten.", "FILE"},
                                          {"duration", "Stop after this long.", "TIME"}}
                + connectionOptions(),
            .run = runRecord};
}

} // namespace leaseline::app
