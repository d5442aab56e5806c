#include "ui/timeline/paint/denseplot.h"

#include "ui/timeline/paint/layer.h"

#include <span>

namespace leaseline::ui {

namespace {

constexpr double denseLineWidth = 1.3;
constexpr int denseOverhang = 2;

/// Writes a layer's pixels directly.
class DenseLines {
public:
    DenseLines(Layer& layer, double baseline)
        : m_ratio(layer.image.devicePixelRatio())
        , m_origin(layer.origin * m_ratio)
        , m_bottom(baseline * m_ratio - m_origin.y())
        , m_pixels(reinterpret_cast<QRgb*>(layer.image.bits()))
        , m_size(layer.image.size())
    {
    }

    void add(const SeriesPlot::Stroke& stroke)
    {
        const QRgb colour = stroke.colour.rgb();
        const auto placeOf = [this](QPointF point) { return point * m_ratio - m_origin; };
        QPointF at = placeOf(stroke.points.first());
        int column = int(at.x());
        double high = at.y();
        double low = high;
        const auto finishColumn = [&] {
            const double reach = denseLineWidth * m_ratio / 2;
            if (stroke.filled)
                blend(column, high, m_bottom, colour, 0.3);
            if (!stroke.dashed || int(column / m_ratio) % 8 < 5)
                blend(column, high - reach, low + reach, colour, 1);
        };
        for (const auto& point : std::span(stroke.points).subspan(1)) {
            const QPointF to = placeOf(point);
            for (; column + 1 <= to.x(); ++column) {
                const double edge = at.y() + (to.y() - at.y()) * (column + 1 - at.x()) / (to.x() - at.x());
                high = std::min(high, edge);
                low = std::max(low, edge);
                finishColumn();
                high = low = edge;
            }
            at = to;
            high = std::min(high, at.y());
            low = std::max(low, at.y());
        }
        finishColumn();
    }

private:
    /// A pixel that the span covers in part gets that part of the colour.
    void blend(int column, double top, double bottom, QRgb colour, double opacity)
    {
        if (column < 0 || column >= m_size.width())
            return;
        for (int row = std::max(0, int(top)); row < std::min<double>(bottom, m_size.height()); ++row) {
            const auto share =
                uint(256 * opacity * std::max(0.0, std::min(bottom, row + 1.0) - std::max<double>(top, row)));
            QRgb& pixel = m_pixels[row * m_size.width() + column];
            // Two channels at a time.
            const auto mix = [&](int shift) {
                return ((((colour >> shift) & 0xff00ffU) * share + ((pixel >> shift) & 0xff00ffU) * (256 - share)) >> 8)
                       & 0xff00ffU;
            };
            pixel = mix(0) | (mix(8) << 8);
        }
    }

    double m_ratio;
    QPointF m_origin;
    double m_bottom;
    QRgb* m_pixels;
    QSize m_size;
};

} // namespace

bool isDense(const std::vector<SeriesPlot::Stroke>& strokes, const QRectF& plot)
{
    constexpr size_t mostRuns = 24;
    return strokes.size() > mostRuns || std::ranges::any_of(strokes, [&](const SeriesPlot::Stroke& stroke) {
               return double(stroke.points.size()) > plot.width() / 3;
           });
}

void paintDense(QPainter& painter, const QRectF& plot, const std::vector<SeriesPlot::Stroke>& strokes)
{
    // A point at the plot's right edge begins a column of its own.
    Layer layer(plot.adjusted(0, -denseOverhang, 0.1, denseOverhang), painter.device()->devicePixelRatio());
    DenseLines lines(layer, plot.bottom());
    for (const auto& stroke : strokes)
        lines.add(stroke);
    layer.paint(painter);
}

} // namespace leaseline::ui
