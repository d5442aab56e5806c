#pragma once

#include "ui/panels/readings.h"

#include <QWidget>

namespace leaseline::ui {

class TileRow : public QWidget {
public:
    explicit TileRow(const Theme& theme, QWidget* parent = nullptr);

    void showTimeline(const analysis::Timeline& timeline);

private:
    class Tile;
    std::vector<Tile*> m_tiles;
};

} // namespace leaseline::ui
