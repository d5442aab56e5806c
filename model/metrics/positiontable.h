#pragma once

#include <QtGlobal>

#include <span>
#include <vector>

namespace leaseline::metrics {

/// Remembers a position in a layout for each of many hashes, and which of them the present body has had.
///
/// It takes 12 bytes for a place, where a standard hash map takes about 50 for an entry, and it never takes more than
/// 6 MiB.
class PositionTable {
public:
    struct Entry {
        static constexpr quint32 unknown = 0x7fffffff;
        /// The series is not kept.
        static constexpr quint32 dropped = unknown - 1;

        quint32 position : 31 = unknown;
        quint32 isSeen : 1 = 0;
    };

    /// Adds an entry if there is none. Null if there is no room for that. It is valid until the next call.
    Entry* entryFor(quint64 hash);
    /// Marks all entries as unseen. If many were so already, it removes those.
    void beginBody();
    /// Each entry's position becomes `newPositions[position]`.
    void renumber(std::span<const quint32> newPositions);
    /// Removes the entries whose position is unknown, if there are many.
    void removeUnknown();

private:
    using Test = bool (*)(Entry);

    size_t placeOf(quint64 hash) const;
    void removeIfMany(Test isStale);
    void rebuild(size_t places, Test isStale);

    /// 0 marks a free place. The size is a power of two.
    std::vector<quint64> m_hashes = std::vector<quint64>(64);
    std::vector<Entry> m_entries = std::vector<Entry>(64);
    size_t m_used = 0;
};

} // namespace leaseline::metrics
