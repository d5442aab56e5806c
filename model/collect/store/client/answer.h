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

using Labels = std::map<QString, QString>;

struct TimeSeries {
    /// With `__name__`, unless a function has dropped it.
    Labels labels;
    /// Oldest first.
    std::vector<Sample> samples;
    /// It was made from a native histogram by `classicSeriesOf`.
    bool isFromNative = false;

    /// Empty if it is absent, as in Prometheus.
    QString label(const QString& name) const;
    /// The label as the scraped target exposed it. If the store adds a label of the same name, it renames the target's
    /// to `exported_NAME`.
    QString ownLabel(const QString& name) const;
    QString name() const { return label(QStringLiteral("__name__")); }
    /// Nothing unless there is a sample at exactly this time.
    std::optional<double> valueAt(WallTime time) const;
};

/// The result of a query. A vector's series have one sample each, and a scalar is one series without labels.
struct Answer {
    std::vector<TimeSeries> series;
    /// What the store says is missing, if anything.
    QString partial;
};

/// Evens out how stores differ. The result has no staleness markers, no native histograms and no series twice, and
/// each bucket's bound has one spelling.
Result<Answer> parseAnswer(kube::JsonParser& parser, QByteArrayView body);

/// The time of a `[time, value]` pair.
std::optional<WallTime> sampleTimeOf(const kube::Json& pair);
/// A bucket's bound, as the value of the label `le`.
QString spellBound(double bound);

} // namespace leaseline::prometheus
