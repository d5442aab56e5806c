#pragma once

#include "model/catalog/metricrequest.h"
#include "model/report/causes/views.h"

#include <QStringList>

#include <optional>

namespace leaseline::ui {

/// The user's settings for one lane.
struct LaneChoice {
    QString id;
    bool shown = true;
    /// In pixels. Without one, the lane takes its share of the room.
    std::optional<int> height;
    /// Without a choice, times are logarithmic and the rest is linear.
    std::optional<bool> logarithmic;
    /// The series are named by their labels in the legend.
    QStringList hiddenSeries;

    /// Whether the lane is that of a `--metric`, and so belongs to one run.
    bool isOfRequest() const { return id.contains(':'); }
    /// Sets the height, clamped to what a lane allows.
    void setHeight(double pixels);
    void toggleSeries(const QString& legend);
    bool operator==(const LaneChoice&) const = default;
};

/// Every lane, shown or not, from top to bottom.
class Arrangement {
public:
    /// The lanes of a picture for which no view is chosen.
    Arrangement();
    /// Without choices, the view's own. It leaves out the lanes that don't exist, and adds those that are missing.
    explicit Arrangement(std::optional<report::View> view, const std::vector<LaneChoice>& choices = {});

    const std::optional<report::View>& view() const { return m_view; }
    const std::vector<LaneChoice>& lanes() const { return m_lanes; }
    /// The id must exist.
    LaneChoice& lane(const QString& id);
    const LaneChoice& lane(const QString& id) const;
    QStringList shownIds() const;

    /// Moves the lane to that position among the shown lanes.
    void move(const QString& id, qsizetype place);
    /// With a lane for each of these `--metric` flags, and for no other. New ones stand below the other charts.
    /// They are shown in Overview, and in the view of their component.
    Arrangement withRequests(const std::vector<MetricRequest>& requests) const;
    /// With these lanes alone, in this order.
    Arrangement only(const QStringList& ids) const;
    Arrangement withoutHeights() const;

    bool operator==(const Arrangement&) const = default;

private:
    std::optional<report::View> m_view;
    std::vector<LaneChoice> m_lanes;
};

} // namespace leaseline::ui
