#include "ui/timeline/lanes/arrangement.h"

#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

namespace {

/// These stay below the charts.
bool isOfScrapes(const QString& id)
{
    return id == u"scrapes" || id == u"all-scrapes";
}

} // namespace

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
    : Arrangement(std::nullopt)
{
}

Arrangement::Arrangement(std::optional<report::View> view, const std::vector<LaneChoice>& choices)
    : m_view(view)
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
    // A lane that is new to stored choices stays off, unless it is one of the two strips that lead every view.
    for (const char* id : {"happened", "phases"}) {
        if (!choices.empty() && lacks(id))
            m_lanes.insert(m_lanes.begin(), {id});
    }
    const auto shown = view && choices.empty() ? laneIdsOf(*view) : QStringList();
    for (const auto& id : shown) {
        if (!isOfScrapes(id))
            m_lanes.push_back({id});
    }
    for (const auto& kind : laneKinds()) {
        if (lacks(kind.id))
            m_lanes.push_back({kind.id, view ? shown.contains(kind.id) : kind.shownAtFirst});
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
    for (const auto& request : requests) {
        const auto end = std::find_if_not(lanes.rbegin(), lanes.rend(), [](const LaneChoice& choice) {
                             return isOfScrapes(choice.id);
                         }).base();
        if (std::ranges::count(lanes, request.id(), &LaneChoice::id) == 0)
            lanes.insert(end, {request.id(), !m_view || m_view == report::View::Overview
                                                 || m_view == report::viewOf(request.source)});
    }
    return result;
}

Arrangement Arrangement::only(const QStringList& ids) const
{
    std::vector<LaneChoice> wanted;
    for (const auto& id : ids) {
        if (std::ranges::count(wanted, id, &LaneChoice::id) == 0)
            wanted.push_back(lane(id));
    }
    auto result = *this;
    std::erase_if(result.m_lanes, [&](const LaneChoice& choice) { return ids.contains(choice.id); });
    result.m_lanes.insert(result.m_lanes.begin(), wanted.begin(), wanted.end());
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
