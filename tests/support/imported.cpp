#include "tests/support/imported.h"

#include "model/collect/store/import.h"
#include "tests/support/json.h"
#include "tests/support/suite.h"

namespace leaseline::test {

WallTime past(double seconds)
{
    return WallTime(1704067200s + fromSeconds(seconds));
}

void tellCoarseFailover(FakeStore& store, const FakeStore::Labels& labels, double phase)
{
    for (int step = -300; step <= 600; step += 30) {
        const double time = step + phase;
        if (time < 200)
            store.scrape(FakeStore::targetOn("cp-1", labels), past(time), true, int(10 * (time + 400)));
        else
            store.add("up", FakeStore::targetOn("cp-1", labels), past(time), 0);
        store.scrape(FakeStore::targetOn("cp-2", labels), past(time + 10), time + 10 > 217,
                     int(10 * std::max(0.0, time + 10 - 217)));
    }
}

Imported::Imported(const prometheus::Options& options, double length, const std::set<Source>& leftOut)
{
    const auto address = prometheus::Address::from(options);
    const auto keep = [this](const Observations& observations) {
        for (const auto& observation : observations)
            analyzer.add(observation);
        return std::nullopt;
    };
    const auto result = address ? collect::importRange({*address, {}, past(0), past(length), leftOut},
                                                       {keep, [](double) { return true; }})
                                : address.error();
    error = result ? QString() : result.error().message;
    notes = result ? *result : QStringList();
    summary = summaryOf(analyzer.timeline());
}

QStringList Imported::gaps(const char* source) const
{
    QStringList lines;
    for (const auto& gap : matching(summary["gaps"], {{"source", source}}))
        lines << QString("%1 %2 %3-%4")
                     .arg(gap["target"].toString(), gap["cause"].toString(), gap["from"].toString().mid(14, 5),
                          gap["to"].isNull() ? "open" : gap["to"].toString().mid(14, 5));
    return lines;
}

QString Imported::replicas(Source source) const
{
    QStringList names;
    for (const auto& route : analyzer.timeline().component(source).routes)
        names << route.name;
    return names.join(' ');
}

QJsonObject Imported::podCreations() const
{
    return matching(summary["apiCalls"], {{"verb", "POST"}, {"resource", "pods"}}).value(0);
}

QString answersOf(const Imported& run)
{
    return run.error
           + toText(QJsonArray{run.summary["scheduling"], run.summary["coverage"], run.summary["leadershipChanges"],
                               run.summary["findings"], QJsonArray::fromStringList(run.gaps("scheduler")),
                               QJsonArray::fromStringList(run.gaps("prometheus"))});
}

void tellSteadyLeader(FakeStore& store, int from, int to, int interval, const FakeStore::Labels& labels)
{
    for (int time = from; time <= to; time += interval)
        store.scrape(FakeStore::targetOn("cp-1", labels), past(time), true, 10 * (time + 400));
}

void verifySteadyLeader(const Imported& run, int attempts)
{
    QCOMPARE(run.error, "");
    QCOMPARE(run.gaps("scheduler"), QStringList());
    QCOMPARE(run.attempts(), attempts);
    QCOMPARE(run.summary["scheduling"]["throughput"]["max"], 10);
    QCOMPARE(toText(run.summary["leadershipChanges"]), "[]");
    QCOMPARE(toText(run.summary["findings"]), "[]");
}

} // namespace leaseline::test
