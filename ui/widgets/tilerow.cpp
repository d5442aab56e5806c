#include "ui/widgets/tilerow.h"

#include "model/report/status/readings.h"
#include "ui/drawing.h"

#include <QFrame>
#include <QHBoxLayout>

namespace leaseline::ui {

class TileRow::Tile : public QFrame {
public:
    explicit Tile(const Theme& theme)
        : m_theme(theme)
    {
        setObjectName("card");
        setFixedHeight(64);
        setMinimumWidth(110);
    }

    void setReading(const report::Reading& reading)
    {
        if (std::exchange(m_reading, reading) == reading)
            return;
        setAccessibleName(reading.title);
        setAccessibleDescription(reading.value + ", " + reading.note
                                 + (reading.badge.isEmpty() ? "" : ", " + reading.badge));
        setToolTip(plainTooltip(reading.value + '\n' + reading.note));
        update();
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QFrame::paintEvent(event);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const double room = width() - 22;
        const double badge = m_reading.badge.isEmpty()
                                 ? 0
                                 : m_theme.drawBadge(painter, {width() - 9.0, 32}, m_reading.badge, m_reading.level);
        // In a narrow window the text gets smaller, and then the note drops its last parts.
        const auto fitting = [&](const QString& text, double width, int largest, int smallest, QFont::Weight weight) {
            while (largest > smallest && widthOf(text, uiFont(largest, weight)) > width)
                --largest;
            return uiFont(largest, weight);
        };
        auto note = m_reading.note;
        while (widthOf(note, uiFont(11)) > room && note.contains(" · "))
            note = note.section(" · ", 0, -2);
        drawLine(painter, {12, 4, room, 17}, m_reading.title, {uiFont(12), m_theme.muted});
        drawLine(painter, {12, 20, room - badge, 24}, m_reading.value,
                 {fitting(m_reading.value, room - badge, 20, 13, QFont::DemiBold), m_theme.text}, Qt::AlignLeft,
                 Qt::ElideMiddle);
        drawLine(painter, {12, 43, room, 17}, note, {fitting(note, room, 12, 11, QFont::Normal), m_theme.muted});
    }

private:
    const Theme& m_theme;
    report::Reading m_reading;
};

TileRow::TileRow(const Theme& theme)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(8);
    while (m_tiles.size() < report::tilesInARow)
        row->addWidget(m_tiles.emplace_back(new Tile(theme)), 1);
}

void TileRow::showReadings(const std::vector<report::Reading>& readings)
{
    for (size_t index = 0; index < m_tiles.size(); ++index)
        m_tiles[index]->setReading(index < readings.size() ? readings[index] : report::Reading());
}

} // namespace leaseline::ui
