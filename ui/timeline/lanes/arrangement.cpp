#include "ui/timeline/lanes/arrangement.h"

#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

void LaneChoice::setHeight(double pixels)
{
    height = int(std::clamp(pixels, 52.0, 900.0));
}

void LaneChoice::toggleSeries(const QString& legend)
{
    if (!hiddenSeries.removeOne(legend))
        hiddenSeries << legend;
}

Arrangement::Arrangement()
    : Arrangement(std::vector<LaneChoice>())
{
}

Arrangement::Arrangement(const std::vector<LaneChoice>& choices)
{
    const auto lacks = [this](const QString& id) {
        return std::ranges::find(m_lanes, id, &LaneChoice::id) == m_lanes.end();
    };
    for (auto choice : choices) {
        if (choice.height)
            choice.setHeight(*choice.height);
        if (laneKind(choice.id) != nullptr && lacks(choice.id))
            m_lanes.push_back(choice);
    }
    for (const auto& kind : laneKinds()) {
        if (lacks(kind.id))
            m_lanes.push_back({kind.id, kind.shownAtFirst});
    }
}

LaneChoice& Arrangement::lane(const QString& id)
{
    return *std::ranges::find(m_lanes, id, &LaneChoice::id);
}

const LaneChoice& Arrangement::lane(const QString& id) const
{
    return *std::ranges::find(m_lanes, id, &LaneChoice::id);
}

QStringList Arrangement::shownIds() const
{
    QStringList ids;
    for (const auto& choice : m_lanes) {
        if (choice.shown)
            ids << choice.id;
    }
    return ids;
}

void Arrangement::move(const QString& id, qsizetype place)
{
    const auto shown = shownIds();
    if (place < 0 || place >= shown.size())
        return;
    const auto from = std::ranges::find(m_lanes, id, &LaneChoice::id);
    const auto to = std::ranges::find(m_lanes, shown[place], &LaneChoice::id);
    from < to ? std::rotate(from, from + 1, to + 1) : std::rotate(to, from, from + 1);
}

Arrangement Arrangement::withRequests(const std::vector<MetricRequest>& requests) const
{
    QStringList requested;
    for (const auto& request : requests)
        requested << request.id();
    auto result = *this;
    auto& lanes = result.m_lanes;
    std::erase_if(lanes,
                  [&](const LaneChoice& choice) { return choice.isOfRequest() && !requested.contains(choice.id); });
    for (const auto& id : std::as_const(requested)) {
        if (std::ranges::count(lanes, id, &LaneChoice::id) == 0)
            lanes.insert(lanes.back().id == laneKinds().back().id ? lanes.end() - 1 : lanes.end(), {id});
    }
    return result;
}

Arrangement Arrangement::only(const QStringList& ids) const
{
    std::vector<LaneChoice> wanted;
    for (const auto& id : ids)
        wanted.push_back(lane(id));
    Arrangement result(wanted);
    for (auto& choice : result.m_lanes)
        choice.shown = ids.contains(choice.id);
    return result;
}

Arrangement Arrangement::withoutHeights() const
{
    auto result = *this;
    for (auto& choice : result.m_lanes)
        choice.height.reset();
    return result;
}

} // namespace leaseline::ui
