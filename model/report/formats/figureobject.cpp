#include "model/report/formats/figureobject.h"

#include <QJsonArray>

#include <cmath>

namespace leaseline::report {

using namespace analysis;

namespace {

QJsonValue number(std::optional<double> value, FigureUnit unit, bool isFromBuckets)
{
    const double perUnit = isFromBuckets                                            ? 1e9
                           : unit == FigureUnit::Seconds                            ? 1e6
                           : unit == FigureUnit::Share || unit == FigureUnit::Cores ? 1e4
                           : unit == FigureUnit::PodsASecond                        ? 100
                                                                                    : 1;
    return value ? QJsonValue(std::round(*value * perUnit) / perUnit) : QJsonValue();
}

} // namespace

QJsonValue secondsToJson(std::optional<Duration> duration)
{
    return duration ? QJsonValue(secondsRoundedUp(*duration)) : QJsonValue();
}

QJsonValue momentToJson(const Timeline& timeline, Instant time)
{
    return time == stillOpen ? QJsonValue() : formatRfc3339(timeline.clock.at(time));
}

void FigureObject::add(const QString& key, const Measure& measure, FigureUnit unit, bool isFromBuckets)
{
    m_json[key] = number(measure.value, unit, isFromBuckets);
    if (isFromBuckets)
        m_lists["aboveTopBucket"] += measure.isAboveTopBucket ? QStringList(key) : QStringList();
    if (measure.proof.isExact())
        return;
    m_proofs[m_path + '.' + key] = measure.proof;
    if (measure.value)
        m_lists[measure.isLowerBound() ? "lowerBounds" : "unproved"] << key;
}

QJsonObject FigureObject::toJson(bool withEmptyLists) const
{
    auto json = m_json;
    if (withEmptyLists) {
        json.insert("lowerBounds", QJsonArray());
        json.insert("unproved", QJsonArray());
    }
    for (auto [name, keys] : m_lists) {
        keys.sort();
        if (keys.removeOne("max"))
            keys << "max";
        json[name] = QJsonArray::fromStringList(keys);
    }
    return json;
}

} // namespace leaseline::report
