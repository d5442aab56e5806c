#include "model/collect/scrape/scraper.h"

#include "model/catalog/recordedseries.h"

namespace leaseline::collect {

namespace {

kube::limits::Scrape limitsOf(const catalog::Component& component, const ScrapeRoute& route)
{
    const bool isApiServersBody = component.source == Source::ApiServer || route.kind == RouteKind::ApiServer;
    return isApiServersBody ? kube::limits::apiServerScrape : kube::limits::Scrape();
}

} // namespace

Scraper::Scraper(const Context& context, const catalog::Component& component, ReplicaAddress address,
                 const SeriesRoom& room)
    : m_context(context)
    , m_component(component)
    , m_address(std::move(address))
    , m_limits(limitsOf(component, m_address.route))
    , m_link(Link::create(context, component, m_address))
    , m_parser(catalog::RecordedSeries::of(component.source).parser(room.ofCatalogue))
    , m_requests(component.source, context.settings.metricRequests, room.ofRequests)
    , m_pacer(
          context.clock, context.settings.intervalOf(component), [this] { ask(); }, [this] { m_link->reset(); })
{
    m_pacer.hurry();
}

void Scraper::setStandby(bool standby)
{
    m_standby = standby;
    m_pacer.setPeriod(period());
}

void Scraper::ask()
{
    m_parser.begin();
    m_requests.begin();
    m_bodyBytes = m_travelledBytes = 0;
    m_parseError.reset();
    m_link->stream(kube::limits::answerTimeFor(m_context.settings.intervalOf(m_component) * m_cost.intervals()),
                   {.opened = [this](std::optional<WallTime> date) { m_date = date; },
                    .data = [this](QByteArrayView piece) { return read(piece); },
                    .finished = [this](const std::optional<kube::Failure>& failure) { ended(failure); },
                    .gzipLimit = m_limits.gzippedBytes,
                    .takesTurns = true,
                    .counted = [this](qsizetype bytes) { m_travelledBytes += bytes; }});
}

std::optional<kube::Failure> Scraper::read(QByteArrayView piece)
{
    m_bodyBytes += piece.size();
    if (m_bodyBytes > m_limits.inflatedBytes)
        return kube::bodyTooLarge(m_limits.inflatedBytes);
    const std::string_view text(piece.data(), size_t(piece.size()));
    m_parseError = m_parser.feed(text);
    m_requests.feed(text);
    return m_parseError ? std::optional(kube::Failure{kube::Fault::Malformed}) : std::nullopt;
}

void Scraper::ended(const std::optional<kube::Failure>& failure)
{
    if (m_component.source == Source::ApiServer && m_bodyBytes > 0)
        m_cost.note(m_bodyBytes, m_context.clock.now() - m_pacer.started());
    if (m_parseError) {
        bodyRefused(GapCause::Malformed, m_parseError->message);
    } else if (failure) {
        requestFailed(*failure);
    } else if (auto scrape = m_parser.finish(); !scrape) {
        bodyRefused(GapCause::Malformed, scrape.error().message);
    } else if (*scrape) {
        scraped(std::move(**scrape));
    } else {
        m_pacer.rest(0s);
    }
}

void Scraper::requestFailed(const kube::Failure& failure)
{
    m_context.fail(target(), failure, m_pacer.started());
    const bool isRefused = failure.fault == kube::Fault::Denied || failure.untrusted;
    if (isRefused && m_component.mayBeHidden && !m_hasAnswered)
        m_pacer.rest(restAfterRefusal);
    else
        retryLater(failure.retryAfter);
}

void Scraper::bodyRefused(GapCause cause, const QString& detail)
{
    m_context.observe(SourceFailed{
        target(), cause, detail,
        QString("Check that %1 is a %2's metrics endpoint.").arg(m_address.route.address, m_component.program),
        m_pacer.started()});
    retryLater();
}

void Scraper::retryLater(Duration retryAfter)
{
    // A body that we could not use has cost the server as much as any other.
    if (m_bodyBytes > 0 && m_cost.intervals() > 1)
        m_pacer.rest(period());
    else
        m_pacer.failed(retryAfter);
}

void Scraper::scraped(metrics::Scrape scrape)
{
    m_hasAnswered = true;
    if (std::ranges::none_of(*scrape.layout,
                             [this](const auto& key) { return key.name.startsWith(m_component.metricPrefix); })) {
        bodyRefused(GapCause::Empty, QString("answered 200 with no %1 metrics").arg(m_component.noun));
        return;
    }
    if (m_component.hasElection())
        m_saysItLeads = catalog::updateIndex(m_index, m_component, scrape).leaderStatus(scrape.values);
    const auto requested = m_requests.finish();
    if (std::exchange(m_offers, requested.offers) != requested.offers)
        m_context.observe(MetricsOffered{target(), requested.offers});
    m_context.observe(Scraped{.target = target(),
                              .started = m_pacer.started(),
                              .date = m_date,
                              .scrape = m_joiner.join(std::move(scrape), requested.scrape),
                              .lengthenedPeriod = m_cost.intervals() > 1 ? period() : 0s,
                              .bytesPerSecond = double(m_travelledBytes) / toSeconds(period())});
    m_pacer.setPeriod(period());
    m_pacer.succeeded();
}

Duration Scraper::period() const
{
    // A deposed leader that still claims to lead is worth watching closely.
    return m_context.settings.intervalOf(m_component, m_standby && m_saysItLeads != true) * m_cost.intervals();
}

} // namespace leaseline::collect
