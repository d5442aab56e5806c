#pragma once

#include "model/timeline/timeline.h"
#include "ui/theme.h"

#include <QWidget>

namespace leaseline::ui {

class TileRow : public QWidget {
public:
    explicit TileRow(const Theme& theme);

    void showTimeline(const Timeline& timeline);

private:
    class Tile;
    std::vector<Tile*> m_tiles;
};

} // namespace leaseline::ui
