#pragma once

#include "model/base/result.h"
#include "model/base/times.h"
#include "model/kube/json.h"

#include <map>

namespace leaseline::prometheus {

struct Sample {
    /// On the store's clock.
    WallTime time;
    double value = 0;
};

struct TimeSeries {
    /// With `__name__`, unless a function has dropped it.
    std::map<QString, QString> labels;
    /// Oldest first.
    std::vector<Sample> samples;

    /// Empty if it is absent, as in Prometheus.
    QString label(const QString& name) const;
    /// What the target itself called so. The store renames a label that meets one of its own.
    QString ownLabel(const QString& name) const;
    QString name() const { return label(QStringLiteral("__name__")); }
};

/// The result of a query. A vector's series have one sample each, and a scalar is one series without labels.
struct Answer {
    std::vector<TimeSeries> series;
    /// What the store says is missing, if anything.
    QString partial;
};

Result<Answer> parseAnswer(kube::JsonParser& parser, QByteArrayView body);

} // namespace leaseline::prometheus
