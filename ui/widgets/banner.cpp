#include "ui/widgets/banner.h"

#include "ui/drawing.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace leaseline::ui {

Banner::Banner(const Theme& theme, const QString& name)
    : m_theme(theme)
    , m_text(new QLabel)
    , m_offer(new QPushButton)
    , m_button(new QPushButton)
{
    setAccessibleName(name);
    m_text->setTextFormat(Qt::PlainText);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setWordWrap(true);
    m_text->setMinimumWidth(200);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(36, 4, 6, 4);
    row->addWidget(m_text, 1);
    row->addWidget(m_offer);
    row->addWidget(m_button);
    connect(m_offer, &QPushButton::clicked, this, &Banner::offerTaken);
    connect(m_button, &QPushButton::clicked, this, &Banner::clicked);
    hide();
}

void Banner::setMessage(Level level, const QString& text, const QString& button, const QString& offer)
{
    if (std::exchange(m_level, level) != level)
        update();
    m_text->setText(text);
    m_offer->setText(offer);
    m_offer->setVisible(!offer.isEmpty());
    m_button->setText(button);
    m_button->setVisible(!button.isEmpty());
    setAccessibleDescription(text);
    setVisible(!text.isEmpty());
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto box = QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5);
    fillRounded(painter, box, m_theme.surface, 6);
    painter.setPen(withAlpha(m_theme.colourOf(m_level), 0.5F));
    painter.setBrush(withAlpha(m_theme.colourOf(m_level), 0.1F));
    painter.drawRoundedRect(box, 6, 6);
    m_theme.drawLevel(painter, {19, height() / 2.0}, m_level);
}

} // namespace leaseline::ui
