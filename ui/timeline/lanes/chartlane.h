#pragma once

#include "ui/timeline/paint/canvas.h"
#include "ui/timeline/paint/seriesplot.h"

#include <functional>

namespace leaseline::ui {

inline constexpr std::array lineInks{Ink::Blue, Ink::Amber, Ink::Green, Ink::Purple, Ink::Text, Ink::Sky, Ink::Grey};

struct LineSpec {
    MetricId metric = {};
    QString name;
    QString legend;
    /// Without one, the line is a host's and has its colour.
    std::optional<Ink> ink;
    bool filled = false;
    bool dashed = false;
    /// Set for a series of a scheduler beside the default one: its key in `Timeline::otherSchedulers`.
    QString otherScheduler;

    const QString& label() const { return legend.isEmpty() ? name : legend; }
};

struct GapSource {
    const Health* health = nullptr;
    /// Goes before the cause, in a lane with several sources.
    QString prefix;
};

/// What a lane shows of one timeline.
struct ChartContent {
    QString title;
    /// The family whose lulls are labelled.
    MetricId metric = {};
    std::vector<LineSpec> lines;
    /// Whose gaps leave these lines without data.
    std::vector<GapSource> sources;
    /// If the lane can have no data at all, it folds to one line, which has its title and this.
    QString whyEmpty;
    /// Levels to compare the lines with, each with its legend.
    std::vector<std::tuple<double, QString, Ink>> objectives;
    /// If there are many lines, only those are drawn that rise highest in the range, and the title says so.
    bool showsOnlyHighest = false;
};

struct ChartSpec {
    Unit unit = Unit::Count;
    double stretch = 1;
    std::function<ChartContent(const Timeline&)> content;

    bool isLogarithmic(const LaneChoice& choice) const { return choice.logarithmic.value_or(unit == Unit::Seconds); }
};

/// A lane of lines over a value axis.
class ChartLane final : public Lane {
public:
    /// A compact one can be made lower than is comfortable, so that a view need not scroll.
    explicit ChartLane(ChartSpec spec, bool isCompact = false)
        : m_spec(std::move(spec))
        , m_isCompact(isCompact)
    {
    }

    Room room(const Scene& scene) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
    std::vector<Readout> readAt(const Timeline& timeline, Instant time) const override;

private:
    struct Painted {
        QRectF plot;
        TimeAxis timeAxis;
        std::optional<ValueAxis> valueAxis;
        std::vector<std::pair<LineSpec, QColor>> lines;
    };

    ChartSpec m_spec;
    bool m_isCompact;
    Painted m_painted;
    SeriesPlot m_plot;
};

} // namespace leaseline::ui
