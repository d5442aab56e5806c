#pragma once

#include "model/catalog/requestedseries.h"
#include "model/collect/store/client/store.h"
#include "model/collect/store/scrapes/assembler.h"

namespace leaseline::prometheus {

/// Finds the metrics that `--metric` asks of one component among a store's series.
class Requests {
public:
    struct Found {
        KeyedSeries series;
        std::vector<MetricOffer> offers;
    };

    /// `all` are the requests to every component.
    Requests(Source source, std::vector<MetricRequest> all);

    /// Asks the store, once, which names the component's jobs have and what types it knows. Then it calls `done`.
    void lookUp(Store& store, const QString& matchers, WallTime from, WallTime to, const std::function<void()>& done);
    /// Every name that a series of the requested metrics may have.
    QStringList seriesNames() const;
    /// `series` are those of one replica, and `copy` the labels that the store added to them.
    Found find(const Labels& copy, const std::vector<const TimeSeries*>& series);

private:
    void lookUpTypes(Store& store, const std::function<void()>& done);
    std::optional<MetricFamily> familyOf(const QString& name, const QSet<QString>& present) const;
    void gather(MetricOffer& offer, const Labels& copy, const std::vector<const TimeSeries*>& all, KeyedSeries& keyed);

    Source m_source;
    std::vector<MetricRequest> m_all;
    catalog::RequestedSeries m_room;
    std::optional<QSet<QString>> m_namesInStore;
    std::map<QString, QStringList> m_nearest;
    /// By the requested name. The word is empty if the store did not tell.
    std::map<QString, QString> m_typeWords;
};

} // namespace leaseline::prometheus
