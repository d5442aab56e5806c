#include "model/analysis/fold/apianalysis.h"

namespace leaseline::analysis {

namespace {

constexpr std::array apiMetrics{Metric::ApiRequests, Metric::ApiErrors, Metric::ApiInFlight, Metric::EtcdLatency,
                                Metric::ApiCallLatency};

} // namespace

void ApiAnalysis::add(const ApiScraped& scraped, Instant time)
{
    if (!m_index || m_index->layout != scraped.scrape.layout)
        m_index.emplace(scraped.scrape.layout);
    const auto& index = *m_index;
    const auto step = m_processes.add(scraped.scrape, scraped.date, index, time);
    m_timeline.apiServersSeen = std::max(m_timeline.apiServersSeen, step.replica + 1);
    const auto line = [&](Metric metric, const QString& name) -> Series& {
        return m_timeline.families[metric]
            .series[step.replica == 0 ? name : name + QString(" #%1").arg(step.replica + 1)];
    };
    if (step.restartedAfter)
        interrupt();
    for (const auto& [kind, requests] : index.inFlight.sums(scraped.scrape.values))
        line(Metric::ApiInFlight, kind).add(time, requests);

    const Span span{step.increase ? step.increase->since : time, time};
    if (!step.increase || span.length() == 0s
        || m_timeline.healthOf(Target::apiMetrics()).covered(span) < span.length())
        return;
    const auto& increase = step.increase->values;
    double all = 0;
    double errors = 0;
    for (const auto& [code, count] : index.requests.sums(increase)) {
        all += count;
        errors += code.startsWith('5') ? count : 0;
    }
    // Whether a rejected request also counts under its code differs by release.
    const double rejected = std::max(index.requests.sum(increase, "429"), index.rejected.sum(increase)).value_or(0);
    const double seconds = toSeconds(span.length());
    line(Metric::ApiRequests, "requests").add(time, all / seconds);
    line(Metric::ApiErrors, "5xx").add(time, errors / seconds);
    line(Metric::ApiErrors, "429").add(time, rejected / seconds);
    m_timeline.apiRejections = {span, rejected};

    const auto chartTail = [&](Metric metric, const QString& name, const metrics::BucketPlaces& buckets) {
        if (const auto tail = buckets.merged(increase).quantile(0.99))
            line(metric, name).add(time, tail->value, tail->aboveTopBucket);
        else
            line(metric, name).interrupt();
    };
    chartTail(Metric::EtcdLatency, "p99", index.etcdLatency);
    chartTail(Metric::ApiCallLatency, "single objects", index.singleLatency);
    chartTail(Metric::ApiCallLatency, "lists", index.listLatency);
}

void ApiAnalysis::interrupt()
{
    for (const auto metric : apiMetrics)
        m_timeline.families[metric].interrupt();
}

} // namespace leaseline::analysis
