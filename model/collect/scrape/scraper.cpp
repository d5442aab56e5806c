#include "model/collect/scrape/scraper.h"

#include "model/metrics/schedulernames.h"

namespace leaseline::collect {

namespace {

constexpr int standbyPace = 5;

} // namespace

SchedulerScraper::SchedulerScraper(const Context& context, SchedulerAddress address)
    : m_context(context)
    , m_address(std::move(address))
    , m_link(SchedulerLink::create(context, m_address))
    , m_parser(metrics::names::isRecorded)
    , m_pacer(
          context.clock, context.settings.interval,
          [this] { m_link->fetch([this](const auto& response) { answered(response); }); }, [this] { m_link->reset(); })
{
    m_pacer.hurry();
}

void SchedulerScraper::setStandby(bool standby)
{
    m_standby = standby;
    pace();
}

void SchedulerScraper::answered(const Result<kube::Response, kube::Failure>& response)
{
    const Target target{Source::Scheduler, m_address.route.name};
    const auto started = m_pacer.started();
    if (!response) {
        m_context.fail(target, response.error(), started);
        m_pacer.failed(response.error().retryAfter);
        return;
    }

    const QString nextStep = "Check that " + m_address.route.address + " is a kube-scheduler's metrics endpoint.";
    auto scrape = m_parser.parse(metrics::viewOf(response->body));
    if (scrape && (!m_index || m_index->layout != scrape->layout))
        m_index.emplace(scrape->layout);
    if (!scrape || !m_index->hasSchedulerMetrics) {
        m_context.observe(SourceFailed{target, scrape ? GapCause::Empty : GapCause::Malformed,
                                       scrape ? "answered 200 with no scheduler metrics" : scrape.error().message,
                                       nextStep, started});
        m_pacer.failed();
        return;
    }

    m_saysItLeads = m_index->leaderStatus(scrape->values);
    m_context.observe(SchedulerScraped{target.name, started, response->date, std::move(*scrape)});
    pace();
    m_pacer.succeeded();
}

void SchedulerScraper::pace()
{
    // A deposed leader that still claims to lead is worth watching closely.
    const bool slow = m_standby && m_saysItLeads != true;
    m_pacer.setPeriod(m_context.settings.interval * (slow ? standbyPace : 1));
}

} // namespace leaseline::collect
