#include "model/catalog/requestedseries.h"

#include "model/base/text.h"

#include <QCryptographicHash>

namespace leaseline::catalog {

namespace {

constexpr char requestedPrefix = '+';
constexpr auto lineLabel = "labels";

/// `code=200 verb=GET`, without any secret.
QByteArray lineNameOf(const std::vector<metrics::Label>& labels)
{
    constexpr qsizetype longestValue = 4096;
    constexpr qsizetype longestName = 200;
    QStringList parts;
    for (const auto& [name, value] : labels) {
        auto text = plainLine(QString::fromUtf8(value), longestValue);
        if (text.contains(' ') || text.contains('"'))
            text = '"' + text.replace('\\', "\\\\").replace('"', "\\\"") + '"';
        parts << plainLine(QString::fromUtf8(name)) + '=' + text;
    }
    const auto whole = parts.join(' ');
    if (whole.size() <= longestName)
        return whole.toUtf8();
    // Two label sets may differ only in what is cut off.
    return plainLine(whole, longestName).toUtf8() + ' '
           + QCryptographicHash::hash(whole.toUtf8(), QCryptographicHash::Sha256).toHex().first(8);
}

} // namespace

std::optional<metrics::SeriesKey> RequestedSeries::reduce(const MetricFamily& family, const metrics::SeriesKey& key)
{
    const bool isBucket = family.type == DeclaredType::Histogram && key.name.endsWith("_bucket");
    metrics::SeriesKey labelSet;
    // An empty label and an absent one are the same, and a Prometheus drops the empty ones.
    std::ranges::copy_if(key.labels, std::back_inserter(labelSet.labels), [&](const metrics::Label& label) {
        return !label.value.isEmpty() && !(isBucket && label.name == "le");
    });
    auto& admitted = m_admitted[family.name];
    const auto hash = labelSet.hash();
    if (std::ssize(admitted) < MetricRequest::mostLabelSets)
        admitted.insert(hash);
    if (!admitted.contains(hash))
        return std::nullopt;

    metrics::SeriesKey kept{requestedPrefix + key.name, {{lineLabel, lineNameOf(labelSet.labels)}}};
    if (isBucket)
        kept.labels.push_back({"le", plainLine(QString::fromUtf8(key.label("le")), 40).toUtf8()});
    return kept;
}

QByteArray unitInName(QByteArray name)
{
    for (const QByteArrayView suffix : {"_total", "_bucket", "_sum", "_count"}) {
        if (name.endsWith(suffix))
            name.chop(suffix.size());
    }
    return name.endsWith("_seconds") ? "seconds" : name.endsWith("_bytes") ? "bytes" : "";
}

RequestedRow::RequestedRow(const MetricRequest& request, const MetricFamily& family)
    : m_family(family)
    , m_id(request.id().toUtf8())
    , m_recordedName(requestedPrefix + family.name)
    , m_unit(unitInName(family.name))
{
    const bool isCounter = family.type == DeclaredType::Counter;
    m_unit = isCounter          ? (m_unit.isEmpty() ? QByteArray("1") : m_unit) + "/s"
             : m_unit.isEmpty() ? QByteArray("value")
                                : m_unit;
    m_row = {.id = metrics::viewOf(m_id),
             .source = request.source,
             .names = {metrics::viewOf(m_recordedName)},
             .type = family.hasSuffixes() ? MetricType::Histogram
                     : isCounter          ? MetricType::Counter
                                          : MetricType::Gauge,
             .labels = {lineLabel},
             .derivation = family.type == DeclaredType::Histogram ? Derivation::Quantiles
                           : family.type == DeclaredType::Summary ? Derivation::Mean
                           : isCounter                            ? Derivation::Rate
                                                                  : Derivation::Level,
             .scope = Scope::EachReplica,
             .unit = m_unit.constData(),
             .splitBy = lineLabel,
             .keepsBuckets = family.type == DeclaredType::Histogram,
             .isRequested = true};
}

} // namespace leaseline::catalog
