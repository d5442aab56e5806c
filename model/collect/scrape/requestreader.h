#pragma once

#include "model/catalog/requestedseries.h"
#include "model/metrics/expositionreader.h"
#include "model/metrics/scrapebuilder.h"

namespace leaseline::collect {

/// Reads the metrics that `--metric` asks for out of one replica's bodies. It works beside the catalogue's parser, so
/// that nothing which is wrong with those metrics costs the scrape.
class RequestReader final : private metrics::ExpositionReader::Listener {
public:
    struct Found {
        metrics::Scrape scrape;
        /// One for each request to this component, and one for each request to another that this replica could serve.
        std::vector<MetricOffer> offers;
    };

    /// `requests` are those to all components. All readers of a component share `series`.
    RequestReader(Source source, const std::vector<MetricRequest>& requests,
                  std::shared_ptr<catalog::RequestedSeries> series);

    void begin();
    void feed(std::string_view piece);
    Found finish();

private:
    bool beginName(std::string_view name) override;
    std::optional<Error> addSample(const metrics::Sample& sample) override;
    void declareType(std::string_view name, std::string_view type) override;
    void beginFamily(MetricFamily family);
    const QStringList& namesNearestTo(const QString& name);

    Source m_source;
    std::shared_ptr<catalog::RequestedSeries> m_series;
    metrics::ExpositionReader m_reader;
    metrics::ScrapeBuilder m_builder;
    /// One for each request, as far as the body has been read.
    std::vector<MetricOffer> m_offers;
    std::optional<Error> m_error;

    /// The family that is being read, and the offers of this component's that it serves.
    MetricFamily m_family;
    std::vector<size_t> m_served;
    /// The samples that are being read have one series for each label set.
    bool m_countsLabelSets = false;

    /// The families' names in this body, and in the one that `m_nearest` was worked out for.
    QStringList m_names;
    QStringList m_namesCompared;
    std::map<QString, QStringList> m_nearest;
};

} // namespace leaseline::collect
