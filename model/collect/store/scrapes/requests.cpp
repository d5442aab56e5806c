#include "model/collect/store/scrapes/requests.h"

#include "model/collect/store/client/nativehistogram.h"

#include <QRegularExpression>

namespace leaseline::prometheus {

namespace {

QString stemOf(QString name)
{
    static const QRegularExpression suffix("_(bucket|sum|count)$");
    return name.remove(suffix);
}

} // namespace

Requests::Requests(Source source, std::vector<MetricRequest> all)
    : m_source(source)
    , m_all(std::move(all))
{
}

void Requests::lookUp(Store& store, const QString& matchers, WallTime from, WallTime to,
                      const std::function<void()>& done)
{
    if (m_all.empty() || m_namesInStore) {
        lookUpTypes(store, done);
        return;
    }
    store.names(matchers, from, to, [this, &store, done](const QStringList& names) {
        m_namesInStore.emplace(names.begin(), names.end());
        QStringList families;
        for (const auto& name : names) {
            if (const auto family = familyOf(name, *m_namesInStore))
                families << QString::fromLatin1(family->name);
        }
        for (const auto& request : m_all)
            m_nearest[request.name] = namesNearest(request.name, families);
        lookUpTypes(store, done);
    });
}

void Requests::lookUpTypes(Store& store, const std::function<void()>& done)
{
    const auto next = std::ranges::find_if(m_all, [this](const MetricRequest& each) {
        return each.source == m_source && !m_typeWords.contains(each.name);
    });
    if (next == m_all.end()) {
        done();
        return;
    }
    store.typeOf(next->name, [this, &store, done, name = next->name](const QString& word) {
        m_typeWords[name] = word;
        lookUpTypes(store, done);
    });
}

QStringList Requests::seriesNames() const
{
    QStringList names;
    for (const auto& [source, name] : m_all) {
        if (const auto stem = stemOf(name); source == m_source)
            names << name << stem << stem + "_bucket" << stem + "_sum" << stem + "_count";
    }
    return names;
}

std::optional<MetricFamily> Requests::familyOf(const QString& name, const QSet<QString>& present) const
{
    if (const auto stem = stemOf(name); present.contains(stem + "_sum") && present.contains(stem + "_count"))
        return MetricFamily{stem.toLatin1(),
                            present.contains(stem + "_bucket") ? DeclaredType::Histogram : DeclaredType::Summary};
    if (!present.contains(name))
        return std::nullopt;
    const auto word = m_typeWords.find(name);
    const bool isTold = word != m_typeWords.end() && !word->second.isEmpty();
    const bool isCounter = isTold ? word->second == u"counter" : name.endsWith(u"_total");
    return MetricFamily{name.toLatin1(), isCounter                            ? DeclaredType::Counter
                                         : isTold && word->second == u"gauge" ? DeclaredType::Gauge
                                                                              : DeclaredType::Untyped};
}

void Requests::gather(MetricOffer& offer, const Labels& copy, const std::vector<const TimeSeries*>& all,
                      KeyedSeries& keyed)
{
    const auto names = offer.family->recordedNames();
    for (const auto* series : all) {
        const auto own = ownKeyOf(*series, copy);
        if (std::ranges::count(names, own.name) == 0)
            continue;
        auto key = m_room.reduce(*offer.family, own);
        offer.labelSets += own.name == names.back() ? 1 : 0;
        offer.labelSetsLeftOut += own.name == names.back() && !key ? 1 : 0;
        if (!key)
            continue;
        addNativeBucket(*key, *series);
        // Two requests may name the same histogram by different suffixes.
        if (auto& parts = keyed[std::move(*key)]; std::ranges::count(parts, series) == 0)
            parts.push_back(series);
    }
}

Requests::Found Requests::find(const Labels& copy, const std::vector<const TimeSeries*>& series)
{
    QSet<QString> present;
    for (const auto* each : series)
        present << each->name();
    Found found;
    for (const auto& request : m_all) {
        const bool isOurs = request.source == m_source;
        MetricOffer offer{request, familyOf(request.name, isOurs ? present : m_namesInStore.value_or(QSet<QString>()))};
        if (isOurs && offer.family)
            gather(offer, copy, series, found.series);
        else if (isOurs)
            offer.nearestNames = m_nearest[request.name];
        if (isOurs || offer.family)
            found.offers.push_back(std::move(offer));
    }
    return found;
}

} // namespace leaseline::prometheus
