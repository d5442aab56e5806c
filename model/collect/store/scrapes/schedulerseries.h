#pragma once

#include "model/catalog/components.h"
#include "model/catalog/recordedseries.h"

/// The route through Prometheus takes its names and labels from the catalogues, as our own scraper does.
namespace leaseline::prometheus {

inline const catalog::RecordedSeries& schedulerSeries()
{
    return catalog::RecordedSeries::of(Source::Scheduler);
}

/// Whether a series of this name can only be a scheduler's.
inline bool isSchedulersOwn(QByteArrayView name)
{
    return name.startsWith(catalog::component(Source::Scheduler).metricPrefix);
}

/// A metric's name in the newest release.
inline QByteArray newestName(MetricId id)
{
    return QByteArrayView(catalog::metricOf(id).names.front()).toByteArray();
}

} // namespace leaseline::prometheus
