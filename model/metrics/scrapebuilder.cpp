#include "model/metrics/scrapebuilder.h"

#include <algorithm>
#include <numeric>

namespace leaseline::metrics {

namespace {

using Entry = PositionTable::Entry;

} // namespace

void ScrapeBuilder::begin()
{
    if (!m_newKeys.empty()) {
        std::vector<quint32> ofLayout(m_layout->size());
        std::iota(ofLayout.begin(), ofLayout.end(), 0);
        changeLayout(ofLayout);
    }
    m_bySample.beginBody();
    m_values.assign(m_layout->size(), std::nullopt);
    m_order.clear();
}

quint32 ScrapeBuilder::positionOf(std::optional<SeriesKey> key)
{
    auto* entry = key ? m_byKey.entryFor(key->hash()) : nullptr;
    if (entry == nullptr)
        return Entry::dropped;
    if (entry->position == Entry::unknown) {
        entry->position = quint32(m_values.size()) & Entry::unknown;
        m_strings.share(*key);
        m_newKeys.push_back(std::move(*key));
        m_values.emplace_back();
    }
    return entry->position;
}

ScrapeBuilder::Outcome ScrapeBuilder::addAt(quint32 position, double value)
{
    if (position == Entry::dropped)
        return Outcome::Dropped;
    auto& sum = m_values[position];
    if (!sum)
        m_order.push_back(position);
    sum = sum.value_or(0) + value;
    return Outcome::Added;
}

const SeriesKey& ScrapeBuilder::keyAt(quint32 position) const
{
    return position < m_layout->size() ? (*m_layout)[position] : m_newKeys[position - m_layout->size()];
}

Scrape ScrapeBuilder::finish(const std::function<bool(std::string_view name)>& keepsName)
{
    std::string_view name;
    bool isKept = false;
    std::erase_if(m_order, [&](quint32 position) {
        if (const auto next = viewOf(keyAt(position).name); std::exchange(name, next) != next)
            isKept = keepsName(name);
        return !isKept;
    });
    std::vector<double> values;
    values.reserve(m_order.size());
    for (const auto position : m_order)
        values.push_back(m_values[position].value_or(0));
    changeLayout(m_order);
    return {m_layout, std::move(values)};
}

void ScrapeBuilder::changeLayout(const std::vector<quint32>& positions)
{
    const bool isSame = positions.size() == m_layout->size() && std::ranges::is_sorted(positions)
                        && (positions.empty() || positions.back() < m_layout->size());
    if (isSame && m_newKeys.empty())
        return;
    std::vector<quint32> newPositions(m_layout->size() + m_newKeys.size(), Entry::unknown);
    for (quint32 index = 0; index < positions.size(); ++index)
        newPositions[positions[index]] = index;
    m_bySample.renumber(newPositions);
    m_byKey.renumber(newPositions);
    m_byKey.removeUnknown();

    if (!isSame) {
        Layout layout;
        layout.reserve(positions.size());
        for (const auto position : positions) {
            if (position < m_layout->size())
                layout.push_back((*m_layout)[position]);
            else
                layout.push_back(std::move(m_newKeys[position - m_layout->size()]));
        }
        m_layout = std::make_shared<Layout>(std::move(layout));
    }
    m_newKeys = {};
    m_strings.prune();
}

} // namespace leaseline::metrics
