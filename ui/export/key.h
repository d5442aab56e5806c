#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// What a picture's marks and its gaps' labels mean, for a reader who has never seen Leaseline.
class Key {
public:
    /// It names a change of leader, and whatever else these scenes show.
    explicit Key(const std::vector<Scene>& scenes);

    double heightAt(double width) const { return layOut(nullptr, {0, 0, width, 0}, Theme::light()); }
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const { layOut(&painter, box, theme); }

private:
    enum class Sample { Change, Leaderless, Mark, None, Gap };

    double layOut(QPainter* painter, const QRectF& box, const Theme& theme) const;
    static void drawSample(QPainter& painter, const QRectF& box, Sample sample, const Theme& theme);

    std::vector<std::pair<Sample, QString>> m_entries;
};

} // namespace leaseline::ui
