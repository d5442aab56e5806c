#include "tests/bench/longrun.h"

#include "model/base/overloaded.h"
#include "model/catalog/recordedseries.h"
#include "model/metrics/seriesindex.h"
#include "model/recording/reader.h"
#include "model/recording/writer.h"

namespace leaseline::bench {

namespace {

/// A fixture, and a stretch of it in which all targets answer, and none gains a series.
struct Sample {
    const char* name = nullptr;
    Span calm;
    const char* leader = nullptr;
};
constexpr Sample ofSchedulers{"failovers", {Instant(124s), Instant(164s)}, "cp-2"};
constexpr Sample ofThePlane{"ten-targets", {Instant(105s), Instant(165s)}, "cp-1"};

using Rises = std::map<Target, std::vector<double>>;

/// Up to the end of its calm stretch.
Observations read(const Sample& sample)
{
    const auto reader =
        recording::Reader::open(QString(LEASELINE_SOURCE_DIR "/tests/fixtures/%1.leaseline").arg(sample.name));
    Observations all;
    for (auto more = (*reader)->read(); !more->empty(); more = (*reader)->read())
        std::ranges::move(*more, std::back_inserter(all));
    std::erase_if(all, [&](const Observation& each) { return each.time >= sample.calm.to; });
    return all;
}

/// By how much each target's counters rise in one repeat. For a gauge it is zero.
Rises risesIn(const Observations& observations, Span calm)
{
    std::map<Target, std::pair<metrics::Scrape, metrics::Scrape>> ends;
    for (const auto& observation : observations) {
        if (const auto* scraped = std::get_if<Scraped>(&observation.fact))
            (observation.time < calm.from ? ends[scraped->target].first : ends[scraped->target].second) =
                scraped->scrape;
    }
    Rises rises;
    for (const auto& [target, scrapes] : ends) {
        if (*scrapes.first.layout != *scrapes.second.layout)
            qFatal("%s's series change in the sample's calm part. Choose another.", qPrintable(target.name));
        const auto& recorded = catalog::RecordedSeries::of(target.source);
        for (size_t position = 0; position < scrapes.first.values.size(); ++position) {
            const auto type = recorded.typeOf(metrics::viewOf((*scrapes.first.layout)[position].name));
            rises[target].push_back(type == catalog::MetricType::Gauge
                                        ? 0
                                        : scrapes.second.values[position] - scrapes.first.values[position]);
        }
    }
    return rises;
}

void shift(Fact& fact, Duration by, const Rises& rises)
{
    std::visit(Overloaded{
                   [&](ApiProbed& probe) { probe.started += by; },
                   [&](ReplicaProbed& probe) { probe.started += by; },
                   [&](OwnCallEnded& call) { call.sent += by; },
                   [&](UsageSampled& sample) { sample.started += by; },
                   [&](LeasesSeen& seen) {
                       for (auto& lease : seen.leases)
                           *lease.renewTime += by;
                   },
                   [&](Scraped& scraped) {
                       scraped.started += by;
                       *scraped.date += by;
                       const auto& rise = rises.at(scraped.target);
                       for (size_t place = 0; place < rise.size(); ++place)
                           scraped.scrape.values[place] += double(by / ofThePlane.calm.length()) * rise[place];
                   },
                   [&](PodsCounted& counted) {
                       counted.from += by;
                       for (auto& pod : counted.starts->named)
                           pod.at += by;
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
    const Target leader{Source::Scheduler, ofSchedulers.leader};
    const auto sample = read(ofSchedulers);
    m_rises = risesIn(sample, ofSchedulers.calm).at(leader);
    for (const auto& observation : sample) {
        if (const auto* scraped = std::get_if<Scraped>(&observation.fact);
            scraped != nullptr && scraped->target == leader && observation.time >= ofSchedulers.calm.from)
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
    constexpr Span calm = ofThePlane.calm;
    const auto sample = read(ofThePlane);
    const auto rises = risesIn(sample, calm);
    const auto writer = recording::Writer::create(path);
    qint64 sequence = 0;
    Instant nextGap(gaps > 0 ? length / (gaps + 1) : length);
    Instant spike(length / 2);
    for (Duration by = 0s; calm.from + by < Instant(length); by += calm.length()) {
        for (const auto& original : sample) {
            if ((by > 0s && original.time < calm.from) || original.time + by > Instant(length))
                continue;
            Observation observation{0, original.time + by, original.wall + by, original.fact};
            if (by > 0s)
                shift(observation.fact, by, rises);
            if (const Target leader{Source::Scheduler, ofThePlane.leader};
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
