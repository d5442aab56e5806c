#include "ui/timeline/paint/seriesplot.h"

#include "ui/theme.h"
#include "ui/timeline/paint/layer.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

namespace leaseline::ui {

namespace {

/// The chart cuts its lines at its edge, so it reaches a little beyond the plot: a line at zero keeps its width.
constexpr double overhang = 3;

} // namespace

/// A line in Qt Charts bridges every gap, so each run takes a series of its own, from a pool.
struct SeriesPlot::Chart {
    QGraphicsScene scene;
    QChart* chart = new QChart;
    QValueAxis* horizontal = new QValueAxis;
    QValueAxis* vertical = new QValueAxis;
    std::vector<QLineSeries*> lines;
    std::vector<QAreaSeries*> areas;

    template <typename Series>
    Series* take(std::vector<Series*>& pool, size_t index)
    {
        if (index == pool.size()) {
            auto* series = new Series;
            if constexpr (std::is_same_v<Series, QAreaSeries>)
                series->setUpperSeries(new QLineSeries(series));
            chart->addSeries(series);
            series->attachAxis(horizontal);
            series->attachAxis(vertical);
            pool.push_back(series);
        }
        pool[index]->show();
        return pool[index];
    }

    template <typename Series>
    static void hideFrom(const std::vector<Series*>& pool, size_t index)
    {
        for (; index < pool.size(); ++index)
            pool[index]->hide();
    }
};

SeriesPlot::SeriesPlot()
    : m_chart(std::make_unique<Chart>())
{
    auto* chart = m_chart->chart;
    m_chart->scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    m_chart->scene.addItem(chart);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    // The lanes draw their own axes: Qt's can't put ticks on round times, or show UTC.
    chart->addAxis(m_chart->horizontal, Qt::AlignBottom);
    chart->addAxis(m_chart->vertical, Qt::AlignLeft);
    m_chart->horizontal->hide();
    m_chart->vertical->hide();
}

SeriesPlot::~SeriesPlot() = default;

void SeriesPlot::paint(QPainter& painter, const QRectF& plot, const std::vector<Stroke>& strokes)
{
    const QRectF target = plot.adjusted(0, -overhang, 0, overhang);
    const QRectF area(QPointF(), target.size());
    m_chart->chart->resize(area.size());
    m_chart->chart->setPlotArea(area);
    m_chart->horizontal->setRange(plot.left(), plot.right());
    m_chart->vertical->setRange(-overhang, plot.height() + overhang);

    size_t lines = 0;
    size_t areas = 0;
    for (const auto& stroke : strokes) {
        QList<QPointF> points = stroke.points;
        for (auto& point : points)
            point.setY(plot.bottom() - point.y());
        auto* line = m_chart->take(m_chart->lines, lines++);
        line->setPen(
            QPen(stroke.colour, 1.4, stroke.dashed ? Qt::DashLine : Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        line->replace(points);
        if (!stroke.filled)
            continue;
        auto* shade = m_chart->take(m_chart->areas, areas++);
        shade->setPen(Qt::NoPen);
        shade->setBrush(withAlpha(stroke.colour, 0.3F));
        if (shade->lowerSeries() == nullptr)
            shade->setLowerSeries(new QLineSeries(shade));
        shade->lowerSeries()->replace({{points.first().x(), 0}, {points.last().x(), 0}});
        shade->upperSeries()->replace(points);
    }
    Chart::hideFrom(m_chart->lines, lines);
    Chart::hideFrom(m_chart->areas, areas);

    m_chart->chart->layout()->activate();
    const auto render = [&](QPainter& onto) {
        // A dashed line is drawn as a path, which the painter's brush would fill.
        onto.setBrush(Qt::NoBrush);
        m_chart->scene.render(&onto, target, area, Qt::IgnoreAspectRatio);
    };
    if (const auto clip = painter.clipBoundingRect();
        !painter.hasClipping() || (clip.top() <= target.top() && clip.bottom() >= target.bottom())) {
        render(painter);
        return;
    }
    // Qt Charts puts its own clip in the place of ours, so a lane that is partly scrolled away goes through an image.
    Layer layer(target, painter.device()->devicePixelRatio());
    QPainter onLayer(&layer.image);
    onLayer.setRenderHints(painter.renderHints());
    onLayer.translate(-layer.origin);
    render(onLayer);
    onLayer.end();
    layer.paint(painter);
}

} // namespace leaseline::ui
