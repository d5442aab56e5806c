#include "model/collect/scrape/scraper.h"

#include "model/catalog/recordedseries.h"

namespace leaseline::collect {

Scraper::Scraper(const Context& context, const catalog::Component& component, ReplicaAddress address)
    : m_context(context)
    , m_component(component)
    , m_address(std::move(address))
    , m_link(Link::create(context, component, m_address))
    , m_parser(catalog::RecordedSeries::of(component.source).parser())
    , m_pacer(
          context.clock, context.settings.intervalOf(component),
          [this] { m_link->fetch([this](const auto& response) { answered(response); }); }, [this] { m_link->reset(); })
{
    m_parsing.setMaxThreadCount(1);
    m_pacer.hurry();
}

void Scraper::setStandby(bool standby)
{
    m_standby = standby;
    pace();
}

void Scraper::answered(const Result<kube::Response, kube::Failure>& response)
{
    const auto kind = m_address.route.kind;
    if (!response) {
        const auto& failure = response.error();
        m_context.fail(target(), failure, m_pacer.started());
        const bool isRefused = failure.fault == kube::Fault::Denied || failure.untrusted;
        isRefused&& m_component.mayBeHidden && !m_index ? m_pacer.rest(restAfterRefusal)
                                                        : m_pacer.failed(failure.retryAfter);
    } else if (m_component.source == Source::ApiServer || kind == RouteKind::ApiServer) {
        m_parsing.start([this, answer = *response] {
            const auto scrape = m_parser.parse(metrics::viewOf(answer.body));
            QMetaObject::invokeMethod(
                &m_pacer, [this, scrape, date = answer.date] { parsed(scrape, date); }, Qt::QueuedConnection);
        });
    } else {
        parsed(m_parser.parse(metrics::viewOf(response->body)), response->date);
    }
}

void Scraper::parsed(Result<metrics::Scrape> scrape, std::optional<WallTime> date)
{
    if (!scrape || !catalog::updateIndex(m_index, m_component, *scrape).hasOwnMetrics()) {
        m_context.observe(SourceFailed{
            target(), scrape ? GapCause::Empty : GapCause::Malformed,
            scrape ? QString("answered 200 with no %1 metrics").arg(m_component.noun) : scrape.error().message,
            QString("Check that %1 is a %2's metrics endpoint.").arg(m_address.route.address, m_component.program),
            m_pacer.started()});
        m_pacer.failed();
        return;
    }
    m_saysItLeads = m_index->leaderStatus(scrape->values);
    m_context.observe(Scraped{target(), m_pacer.started(), date, std::move(*scrape)});
    pace();
    m_pacer.succeeded();
}

void Scraper::pace()
{
    // A deposed leader that still claims to lead is worth watching closely.
    m_pacer.setPeriod(m_context.settings.intervalOf(m_component, m_standby && m_saysItLeads != true));
}

} // namespace leaseline::collect
