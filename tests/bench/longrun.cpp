#include "tests/bench/longrun.h"

#include "model/base/overloaded.h"
#include "model/catalog/recordedseries.h"
#include "model/metrics/seriesindex.h"
#include "model/recording/reader.h"
#include "model/recording/writer.h"

namespace leaseline::bench {

namespace {

/// In the sample, cp-2 leads here and all three answer.
constexpr Span calm{Instant(124s), Instant(164s)};
const char* const calmLeader = "cp-2";

Observations readSample()
{
    const auto reader = recording::Reader::open(LEASELINE_SOURCE_DIR "/tests/fixtures/failovers.leaseline");
    Observations all;
    for (auto more = (*reader)->read(); !more->empty(); more = (*reader)->read())
        std::ranges::move(*more, std::back_inserter(all));
    return all;
}

/// By how much each scheduler's counters rise in one repeat. For a gauge it is zero.
std::map<QString, std::vector<double>> risesIn(const Observations& sample)
{
    std::map<QString, std::pair<metrics::Scrape, metrics::Scrape>> ends;
    for (const auto& observation : sample) {
        if (const auto* scraped = std::get_if<Scraped>(&observation.fact);
            scraped != nullptr && observation.time < calm.to)
            (observation.time < calm.from ? ends[scraped->target.name].first : ends[scraped->target.name].second) =
                scraped->scrape;
    }
    std::map<QString, std::vector<double>> rises;
    for (const auto& [name, scrapes] : ends) {
        if (*scrapes.first.layout != *scrapes.second.layout)
            qFatal("%s's series change in the sample's calm part. Choose another.", qPrintable(name));
        const auto& recorded = catalog::RecordedSeries::of(Source::Scheduler);
        for (size_t position = 0; position < scrapes.first.values.size(); ++position) {
            const auto type = recorded.typeOf(metrics::viewOf((*scrapes.first.layout)[position].name));
            rises[name].push_back(type == catalog::MetricType::Gauge
                                      ? 0
                                      : scrapes.second.values[position] - scrapes.first.values[position]);
        }
    }
    return rises;
}

void shift(Fact& fact, Duration by, const std::map<QString, std::vector<double>>& rises)
{
    std::visit(Overloaded{
                   [&](ApiProbed& probe) { probe.started += by; },
                   [&](UsageSampled& sample) { sample.started += by; },
                   [&](LeasesSeen& seen) {
                       for (auto& lease : seen.leases)
                           *lease.renewTime += by;
                   },
                   [&](Scraped& scraped) {
                       scraped.started += by;
                       *scraped.date += by;
                       const auto& rise = rises.at(scraped.target.name);
                       for (size_t place = 0; place < rise.size(); ++place)
                           scraped.scrape.values[place] += double(by / calm.length()) * rise[place];
                   },
                   [&](PodsCounted& counted) {
                       counted.from += by;
                       for (auto& scheduler : counted.schedulers) {
                           for (auto& burst : scheduler.binds)
                               burst = {burst.first + by, burst.last + by, burst.count};
                       }
                   },
                   [](auto&) {},
               },
               fact);
}

} // namespace

LeaderBodies::LeaderBodies()
{
    const auto sample = readSample();
    m_rises = risesIn(sample).at(calmLeader);
    for (const auto& observation : sample) {
        if (const auto* scraped = std::get_if<Scraped>(&observation.fact);
            scraped != nullptr && scraped->target.name == calmLeader && observation.time >= calm.from
            && observation.time < calm.to)
            m_scrapes.push_back(scraped->scrape);
    }
    for (const auto& key : *m_scrapes.front().layout) {
        QByteArrayList labels;
        for (const auto& label : key.labels)
            labels << label.name + "=\"" + label.value + '"';
        m_series << key.name + (labels.isEmpty() ? QByteArray() : '{' + labels.join(',') + '}') + ' ';
    }
}

QByteArray LeaderBodies::at(size_t seconds, bool leadsNow) const
{
    const size_t repeats = seconds / m_scrapes.size();
    const auto& values = m_scrapes[seconds % m_scrapes.size()].values;
    QByteArray body;
    for (size_t place = 0; place < values.size(); ++place) {
        const auto& series = m_series[qsizetype(place)];
        const bool isDenied = !leadsNow && series.startsWith("leader_election_master_status");
        body += series + QByteArray::number(isDenied ? 0 : values[place] + double(repeats) * m_rises[place], 'g', 15)
                + '\n';
    }
    return body;
}

void writeLongRun(const QString& path, Duration length, int gaps)
{
    auto sample = readSample();
    const auto rises = risesIn(sample);
    std::erase_if(sample, [](const Observation& each) { return each.time >= calm.to; });
    std::get<RunStarted>(sample.front().fact).usageInterval = 15s;
    const auto writer = recording::Writer::create(path);
    qint64 sequence = 0;
    Instant nextUsage;
    Instant nextGap(gaps > 0 ? length / (gaps + 1) : length);
    Instant spike(length / 2);
    for (Duration by = 0s; calm.from + by < Instant(length); by += calm.length()) {
        for (const auto& original : sample) {
            if ((by > 0s && original.time < calm.from) || original.time + by > Instant(length))
                continue;
            Observation observation{0, original.time + by, original.wall + by, original.fact};
            if (by > 0s)
                shift(observation.fact, by, rises);
            // The sample asks metrics-server three times as often as the default.
            if (std::holds_alternative<UsageSampled>(observation.fact) && observation.time < nextUsage)
                continue;
            if (std::holds_alternative<UsageSampled>(observation.fact))
                nextUsage = observation.time + 14s;
            if (const Target leader{Source::Scheduler, calmLeader};
                targetOf(observation.fact) == leader && observation.time > nextGap) {
                observation.fact = SourceFailed{leader, GapCause::Timeout, "no answer in time", {}, observation.time};
                nextGap += length / (gaps + 1);
            }
            if (auto* counted = std::get_if<PodsCounted>(&observation.fact);
                counted != nullptr && observation.time > spike) {
                counted->peak = counted->schedulers.at(0).backlog.waiting = 5000;
                spike = stillOpen;
            }
            observation.sequence = ++sequence;
            (*writer)->append(observation);
        }
    }
    (*writer)->append({++sequence, Instant(length), sample.front().wall + length, RunEnded{}});
    if (const auto error = (*writer)->flush())
        qFatal("%s", qPrintable(error->message));
}

} // namespace leaseline::bench
