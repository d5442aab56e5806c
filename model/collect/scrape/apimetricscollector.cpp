#include "model/collect/scrape/apimetricscollector.h"

#include "model/metrics/apimetrics.h"

namespace leaseline::collect {

ApiMetricsCollector::ApiMetricsCollector(const Context& context)
    : m_context(context)
    , m_channel(context.credentials)
    , m_pacer(
          context.clock, context.settings.apiMetricsInterval,
          [this] {
              m_channel.fetch(
                  {"/metrics", kube::limits::answerTimeFor(m_context.settings.apiMetricsInterval), "text/plain"},
                  [this](const auto& response) { answered(response); });
          },
          [this] { m_channel.reset(); })
{
    m_pacer.hurry();
}

void ApiMetricsCollector::answered(const Result<kube::Response, kube::Failure>& response)
{
    if (!response) {
        auto failure = response.error();
        if (failure.status == 403)
            failure.nextStep = kube::grantUrlAdvice("/metrics");
        m_context.fail(Target::apiMetrics(), failure, m_pacer.started());
        m_pacer.failed(failure.retryAfter);
        return;
    }
    m_parsing.start([this, answer = *response] {
        const auto scrape = metrics::condenseApiMetrics(metrics::viewOf(answer.body));
        QMetaObject::invokeMethod(
            &m_pacer, [this, scrape, date = answer.date] { parsed(scrape, date); }, Qt::QueuedConnection);
    });
}

void ApiMetricsCollector::parsed(Result<metrics::Scrape> scrape, std::optional<WallTime> date)
{
    const auto target = Target::apiMetrics();
    if (!scrape || metrics::ApiIndex(scrape->layout).requests.isEmpty()) {
        m_context.observe(SourceFailed{target,
                                       scrape ? GapCause::Empty : GapCause::Malformed,
                                       scrape ? "answered 200 with no API server metrics" : scrape.error().message,
                                       {},
                                       m_pacer.started()});
        m_pacer.failed();
        return;
    }
    if (m_layout && *m_layout == *scrape->layout)
        scrape->layout = m_layout;
    m_layout = scrape->layout;
    m_context.observe(ApiScraped{target.name, m_pacer.started(), date, std::move(*scrape)});
    m_pacer.succeeded();
}

} // namespace leaseline::collect
