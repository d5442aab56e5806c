#include "tests/support/run.h"

#include "tests/support/json.h"
#include "tests/support/suite.h"

namespace leaseline::test {

Run::Run(const kube::ClusterAccess& access, const collect::Settings& settings, const RunClock::Source& clock)
    : LiveFeed({})
{
    bool isReady = false;
    const auto waiting = connect(this, &LiveFeed::ready, [&] { isReady = true; });
    start(access, settings, clock);
    if (!eventually([&] { return isReady; }))
        QTest::qFail("Not every source answered or failed", __FILE__, __LINE__);
    disconnect(waiting);
}

Run::~Run()
{
    blockSignals(true);
    stop();
}

collect::Settings Run::quick(const QString& schedulerUrl)
{
    collect::Settings settings{.interval = 200ms, .usageInterval = 200ms};
    if (!schedulerUrl.isEmpty())
        settings.schedulerUrls.push_back({"cp-1", QUrl(schedulerUrl + "/metrics")});
    return settings;
}

QStringList Run::gaps(std::optional<Source> source) const
{
    QStringList lines;
    for (const auto& gap : timeline().gapsIn(timeline().whole())) {
        if (gap.target.source == source.value_or(gap.target.source))
            lines << QStringList{nameOf(gap.target.source), gap.target.name, nameOf(gap.cause)}.join(' ')
                         + (gap.span.isOpen() ? " open" : "");
    }
    return lines;
}

Gap Run::firstGap(Source source) const
{
    for (const auto& gap : timeline().gapsIn(timeline().whole())) {
        if (gap.target.source == source)
            return gap;
    }
    return {};
}

QJsonObject Run::summary() const
{
    return summaryOf(timeline());
}

} // namespace leaseline::test
