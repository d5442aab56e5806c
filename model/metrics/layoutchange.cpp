#include "model/metrics/layoutchange.h"

#include "model/metrics/expositionreader.h"

#include <unordered_map>

namespace leaseline::metrics {

SeriesKey withCanonicalBound(SeriesKey key)
{
    for (auto& [name, value] : key.labels) {
        if (const auto bound = name == "le" ? parseNumber(viewOf(value)) : std::nullopt)
            value = QByteArray::number(*bound, 'g', 17);
    }
    return key;
}

LayoutChange::LayoutChange(const Layout& before, const Layout& after)
    : earlierPositions(after.size())
{
    quint32 next = 0;
    for (size_t position = 0; position < after.size() && next < before.size(); ++position) {
        if (after[position] == before[next])
            earlierPositions[position] = next++;
    }
    if (next == before.size())
        return;

    // A series is gone, has moved, or is spelled otherwise. Those from there on are looked up.
    std::unordered_map<quint64, quint32> unmatched;
    for (; next < before.size(); ++next)
        unmatched[withCanonicalBound(before[next]).hash()] = next;
    for (size_t position = 0; position < after.size(); ++position) {
        if (earlierPositions[position])
            continue;
        if (const auto found = unmatched.extract(withCanonicalBound(after[position]).hash()))
            earlierPositions[position] = found.mapped();
    }
    for (const auto& [hash, position] : unmatched)
        removed.push_back(position);
}

} // namespace leaseline::metrics
