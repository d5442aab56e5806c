#pragma once

#include "model/report/status/tiles.h"
#include "ui/theme.h"

#include <QWidget>

namespace leaseline::ui {

class TileRow : public QWidget {
public:
    explicit TileRow(const Theme& theme);

    /// With none, the tiles are blank.
    void showReadings(const std::vector<report::Reading>& readings);

private:
    class Tile;

    std::vector<Tile*> m_tiles;
};

} // namespace leaseline::ui
