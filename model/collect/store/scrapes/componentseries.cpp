#include "model/collect/store/scrapes/componentseries.h"

#include "model/collect/store/client/nativehistogram.h"

namespace leaseline::prometheus {

namespace {

/// A store puts this before the name of a scraped label if it adds a label of the same name.
constexpr QLatin1String renamedPrefix("exported_");

QStringView withoutRenaming(const QString& label)
{
    return QStringView(label).mid(label.startsWith(renamedPrefix) ? renamedPrefix.size() : 0);
}

} // namespace

ComponentSeries::ComponentSeries(const catalog::Component& component)
    : m_component(component)
    , m_rows(catalog::scrapedMetricsOf(component.source))
    , m_recorded(catalog::RecordedSeries::of(component.source))
{
    for (const auto& signature : inStores().signatures)
        m_signaturePatterns.emplace_back(QRegularExpression::anchoredPattern(QString(signature.pattern)));
}

bool ComponentSeries::isSignature(const TimeSeries& series) const
{
    const auto name = series.name();
    const auto& signatures = inStores().signatures;
    for (size_t index = 0; index < signatures.size(); ++index) {
        if (signatures[index].name == name
            && m_signaturePatterns[index].match(series.label(signatures[index].label)).hasMatch())
            return true;
    }
    return false;
}

bool ComponentSeries::isOwnName(const QByteArray& name) const
{
    return name.startsWith(m_component.metricPrefix)
           || std::ranges::any_of(inStores().signatures, [&](const catalog::Signature& signature) {
                  return signature.name == QLatin1StringView(name);
              });
}

Labels ComponentSeries::storesLabelsOf(const TimeSeries& series) const
{
    Labels labels;
    for (const auto& label : series.labels) {
        const auto name = withoutRenaming(label.first);
        if (name != u"__name__" && name != QLatin1StringView(nativeBucketLabel) && !m_recorded.keepsLabel(name)
            && !inStores().signatureLabels.contains(name))
            labels.insert(labels.end(), label);
    }
    return labels;
}

std::optional<metrics::SeriesKey> ComponentSeries::keyOf(const TimeSeries& series) const
{
    auto kept = m_recorded.reduce(ownKeyOf(series), &m_admissions);
    if (kept) {
        addNativeBucket(*kept, series);
        kept->labels.shrink_to_fit();
    }
    return kept;
}

metrics::SeriesKey ownKeyOf(const TimeSeries& series, const Labels& copy)
{
    const bool hasRenamed =
        std::ranges::any_of(series.labels, [](const auto& label) { return label.first.startsWith(renamedPrefix); });
    metrics::SeriesKey key{series.name().toUtf8()};
    key.labels.reserve(series.labels.size());
    for (const auto& [label, value] : series.labels) {
        // The renamed label is the component's own, and the other is then the store's.
        const bool isStores = label == u"__name__" || label == QLatin1StringView(nativeBucketLabel)
                              || copy.contains(label) || (hasRenamed && series.labels.contains(renamedPrefix + label));
        if (!value.isEmpty() && !isStores)
            key.labels.push_back({withoutRenaming(label).toUtf8(), value.toUtf8()});
    }
    if (hasRenamed)
        std::ranges::sort(key.labels, std::less());
    return key;
}

void addNativeBucket(metrics::SeriesKey& key, const TimeSeries& series)
{
    if (const auto bucket = series.isFromNative ? series.label(nativeBucketLabel) : QString(); !bucket.isEmpty()) {
        key.labels.push_back({nativeBucketLabel, bucket.toUtf8()});
        std::ranges::sort(key.labels, std::less());
    }
}

QByteArray newestName(MetricId id)
{
    return QByteArrayView(catalog::metricOf(id).names.front()).toByteArray();
}

bool matchesWhole(const QString& text, const char* pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(QString(pattern))).match(text).hasMatch();
}

} // namespace leaseline::prometheus
