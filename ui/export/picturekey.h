#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// The key below an exported picture. It explains flags, marks and gaps to a reader who has never seen Leaseline.
class PictureKey {
public:
    /// It explains only what these scenes show.
    explicit PictureKey(const std::vector<Scene>& scenes);

    double heightAt(double width) const { return layOut(nullptr, {0, 0, width, 0}, Theme::light()); }
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const { layOut(&painter, box, theme); }

private:
    enum class Sample { Change, Leaderless, Mark, None, Gap };

    double layOut(QPainter* painter, const QRectF& box, const Theme& theme) const;
    static void drawSample(QPainter& painter, const QRectF& box, Sample sample, const Theme& theme);

    std::vector<std::pair<Sample, QString>> m_entries;
};

} // namespace leaseline::ui
