#include "ui/panels/tilerow.h"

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
        setFixedHeight(72);
        setMinimumWidth(110);
    }

    void setReading(const report::Reading& reading)
    {
        if (std::exchange(m_reading, reading) == reading)
            return;
        setAccessibleName(reading.title);
        setAccessibleDescription(reading.value + ", " + reading.note);
        setToolTip(plainTooltip(reading.value + '\n' + reading.note));
        update();
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QFrame::paintEvent(event);
        QPainter painter(this);
        const double room = width() - 22;
        // In a narrow window the text gets smaller, and then the note drops its second part.
        const auto fitting = [&](const QString& text, int largest, int smallest, QFont::Weight weight) {
            while (largest > smallest && widthOf(text, uiFont(largest, weight)) > room)
                --largest;
            return uiFont(largest, weight);
        };
        const auto note =
            widthOf(m_reading.note, uiFont(11)) > room ? m_reading.note.section(" · ", 0, 0) : m_reading.note;
        drawLine(painter, {12, 7, room - 14, 18}, m_reading.title, {uiFont(12), m_theme.muted});
        drawLine(painter, {12, 24, room, 26}, m_reading.value,
                 {fitting(m_reading.value, 21, 14, QFont::DemiBold), m_theme.text}, Qt::AlignLeft, Qt::ElideMiddle);
        drawLine(painter, {12, 49, room, 18}, note, {fitting(note, 12, 10, QFont::Normal), m_theme.muted});
        if (m_reading.level != Level::Neutral)
            m_theme.drawLevel(painter, {width() - 17.0, 16}, m_reading.level);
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
    for (const auto& reading : report::readingsOf({})) {
        m_tiles.push_back(new Tile(theme));
        m_tiles.back()->setReading(reading);
        row->addWidget(m_tiles.back(), 1);
    }
}

void TileRow::showTimeline(const Timeline& timeline)
{
    const auto readings = report::readingsOf(timeline);
    for (size_t index = 0; index < readings.size(); ++index)
        m_tiles[index]->setReading(readings[index]);
}

} // namespace leaseline::ui
