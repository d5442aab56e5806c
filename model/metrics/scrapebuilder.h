#pragma once

#include "model/metrics/positiontable.h"
#include "model/metrics/stringpool.h"

#include <deque>
#include <functional>
#include <optional>

namespace leaseline::metrics {

/// Adds up the samples of one target's bodies into scrapes. It remembers where each sample went, so it needs a sample's
/// key only the first time, even if other series come and go.
class ScrapeBuilder {
public:
    enum class Outcome { Added, Dropped, SeenBefore };

    /// Starts a scrape, and drops one that was not finished.
    void begin();

    /// `keyOf` gives the key to add the value under, or nothing to drop it. It must always give the same for one
    /// `identity`.
    template <typename KeyOf>
    Outcome add(quint64 identity, double value, KeyOf keyOf)
    {
        PositionTable::Entry unremembered;
        auto* found = m_bySample.entryFor(identity);
        auto& entry = found != nullptr ? *found : unremembered;
        if (entry.isSeen != 0)
            return Outcome::SeenBefore;
        entry.isSeen = 1;
        if (entry.position == PositionTable::Entry::unknown)
            entry.position = positionOf(keyOf()) & PositionTable::Entry::unknown;
        return addAt(entry.position, value);
    }

    /// The series of this scrape so far.
    size_t seriesCount() const { return m_order.size(); }
    /// The scrape has the series of each name that `keepsName`, in the order in which they first came.
    Scrape finish(const std::function<bool(std::string_view name)>& keepsName);

private:
    quint32 positionOf(std::optional<SeriesKey> key);
    Outcome addAt(quint32 position, double value);
    const SeriesKey& keyAt(quint32 position) const;
    /// Makes the layout of the series at these positions, and forgets all others.
    void changeLayout(const std::vector<quint32>& positions);

    std::shared_ptr<const Layout> m_layout = std::make_shared<Layout>();
    /// Series that the layout lacks. Their positions follow the layout's.
    std::deque<SeriesKey> m_newKeys;
    PositionTable m_bySample;
    PositionTable m_byKey;
    StringPool m_strings;

    /// By position. Nothing for a series that this scrape has not had.
    std::vector<std::optional<double>> m_values;
    /// The positions of this scrape's series.
    std::vector<quint32> m_order;
};

} // namespace leaseline::metrics
