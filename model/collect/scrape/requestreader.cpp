#include "model/collect/scrape/requestreader.h"

#include "model/base/text.h"

namespace leaseline::collect {

namespace {

/// An API server has about 500.
constexpr qsizetype mostFamilyNames = 5000;
/// Label sets have a limit of their own, so only histograms with hundreds of buckets can reach this.
constexpr size_t mostRequestedSeries = 100'000;

} // namespace

RequestReader::RequestReader(Source source, const std::vector<MetricRequest>& requests,
                             std::shared_ptr<catalog::RequestedSeries> series)
    : m_source(source)
    , m_series(std::move(series))
{
    for (const auto& request : requests)
        m_offers.push_back({request});
}

void RequestReader::begin()
{
    m_reader = {};
    m_builder.begin();
    m_error.reset();
    m_family = {};
    m_served.clear();
    m_names.clear();
    for (auto& offer : m_offers)
        offer = {offer.request};
}

void RequestReader::feed(std::string_view piece)
{
    if (!m_error && !m_offers.empty())
        m_error = m_reader.feed(piece, *this);
}

void RequestReader::declareType(std::string_view name, std::string_view type)
{
    beginFamily({QByteArrayView(name).toByteArray(), declaredTypeNamed(type)});
}

void RequestReader::beginFamily(MetricFamily family)
{
    m_family = std::move(family);
    if (m_names.size() < mostFamilyNames)
        m_names << QString::fromLatin1(m_family.name.left(256));
    m_served.clear();
    for (size_t index = 0; index < m_offers.size(); ++index) {
        auto& offer = m_offers[index];
        if (!m_family.isCalled(offer.request.name.toStdString()))
            continue;
        offer.family = m_family;
        if (offer.request.source == m_source)
            m_served.push_back(index);
    }
}

bool RequestReader::beginName(std::string_view name)
{
    if (!m_family.isCalled(name))
        beginFamily({QByteArrayView(name).toByteArray()});
    if (m_served.empty())
        return false;
    const auto recorded = m_family.recordedNames();
    m_countsLabelSets = name == metrics::viewOf(recorded.back());
    return std::ranges::count(recorded, name, metrics::viewOf) > 0;
}

std::optional<Error> RequestReader::addSample(const metrics::Sample& sample)
{
    using Outcome = metrics::ScrapeBuilder::Outcome;
    const auto outcome =
        m_builder.add(sample.identity, sample.value, [&] { return m_series->reduce(m_family, sample.key()); });
    if (outcome == Outcome::SeenBefore)
        return Error{"the body gives a series of " + QString::fromLatin1(m_family.name) + " twice"};
    if (m_builder.seriesCount() > mostRequestedSeries)
        return Error{"the metrics that were asked for have more than the limit of 100,000 series"};
    for (const size_t index : m_served) {
        m_offers[index].labelSets += m_countsLabelSets ? 1 : 0;
        m_offers[index].labelSetsLeftOut += m_countsLabelSets && outcome == Outcome::Dropped ? 1 : 0;
    }
    return std::nullopt;
}

const QStringList& RequestReader::namesNearestTo(const QString& name)
{
    if (std::exchange(m_namesCompared, m_names) != m_names)
        m_nearest.clear();
    const auto [entry, isNew] = m_nearest.try_emplace(name);
    if (isNew) {
        for (const auto& near : namesNearest(name, m_names))
            entry->second << plainLine(near);
    }
    return entry->second;
}

RequestReader::Found RequestReader::finish()
{
    Found found;
    if (!m_error)
        found.scrape = m_builder.finish([](std::string_view) { return true; });
    for (auto offer : m_offers) {
        const bool isOurs = offer.request.source == m_source;
        if (isOurs && m_error)
            offer.problem = m_error->message;
        else if (isOurs && !offer.family)
            offer.nearestNames = namesNearestTo(offer.request.name);
        if (isOurs || offer.family)
            found.offers.push_back(std::move(offer));
    }
    return found;
}

} // namespace leaseline::collect
