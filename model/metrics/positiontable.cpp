#include "model/metrics/positiontable.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace leaseline::metrics {

namespace {

constexpr size_t mostPlaces = size_t(1) << 19;

} // namespace

PositionTable::Entry* PositionTable::entryFor(quint64 hash)
{
    hash = std::max<quint64>(hash, 1);
    auto place = placeOf(hash);
    if (m_hashes[place] == hash)
        return &m_entries[place];
    if (m_used >= m_hashes.size() / 4 * 3) {
        if (m_hashes.size() >= mostPlaces)
            return nullptr;
        rebuild(2 * m_hashes.size(), [](Entry) { return false; });
        place = placeOf(hash);
    }
    m_hashes[place] = hash;
    ++m_used;
    return &m_entries[place];
}

void PositionTable::beginBody()
{
    removeIfMany([](Entry entry) { return entry.isSeen == 0; });
    for (auto& entry : m_entries)
        entry.isSeen = 0;
}

void PositionTable::renumber(std::span<const quint32> newPositions)
{
    for (auto& entry : m_entries) {
        if (entry.position < Entry::dropped)
            entry.position = newPositions[entry.position] & Entry::unknown;
    }
}

void PositionTable::removeUnknown()
{
    removeIfMany([](Entry entry) { return entry.position == Entry::unknown; });
}

void PositionTable::removeIfMany(Test isStale)
{
    // A free place counts as stale by either test.
    const auto kept = m_entries.size() - size_t(std::ranges::count_if(m_entries, isStale));
    if (m_used - kept > std::max<size_t>(1000, m_used / 4))
        rebuild(std::min(mostPlaces, std::bit_ceil(kept / 2 * 3 + 64)), isStale);
}

size_t PositionTable::placeOf(quint64 hash) const
{
    const size_t mask = m_hashes.size() - 1;
    size_t place = (hash >> 32) & mask;
    while (m_hashes[place] != 0 && m_hashes[place] != hash)
        place = (place + 1) & mask;
    return place;
}

void PositionTable::rebuild(size_t places, Test isStale)
{
    const auto hashes = std::exchange(m_hashes, std::vector<quint64>(places));
    const auto entries = std::exchange(m_entries, std::vector<Entry>(places));
    m_used = 0;
    for (size_t old = 0; old < hashes.size(); ++old) {
        if (hashes[old] == 0 || isStale(entries[old]))
            continue;
        const auto place = placeOf(hashes[old]);
        m_hashes[place] = hashes[old];
        m_entries[place] = entries[old];
        ++m_used;
    }
}

} // namespace leaseline::metrics
