#pragma once

#include "model/timeline/storage/copyonwrite.h"

#include <algorithm>
#include <bit>
#include <compare>
#include <cstddef>
#include <iterator>
#include <stdexcept>
#include <vector>

namespace leaseline {

/// A list that grows all through a run, and costs the same to copy however long it is. That is what makes a snapshot
/// of a timeline cheap.
///
/// The items lie in chunks of a few kilobytes, which copies share. A change never alters a copy: it first duplicates
/// the one chunk that it touches. Only when the set of full chunks changes is their index duplicated too.
/// Any change invalidates the iterators and references of the list that is changed.
template <typename Item>
class History {
public:
    class Iterator;
    using value_type = Item;
    using const_iterator = Iterator;

    static constexpr std::size_t chunkSize = std::max<std::size_t>(16, std::bit_floor(4096 / sizeof(Item)));

    History() = default;
    explicit History(const std::vector<Item>& items)
    {
        for (const auto& item : items)
            push_back(item);
    }

    std::size_t size() const { return m_fullChunks->size() * chunkSize + m_lastChunk->size(); }
    bool empty() const { return m_lastChunk->empty(); }
    const Item& front() const { return (*this)[0]; }
    const Item& back() const { return m_lastChunk->back(); }
    const Item& operator[](std::size_t index) const
    {
        Q_ASSERT(index < size());
        return *addressOf(index);
    }
    const Item& at(std::size_t index) const
    {
        if (index >= size())
            throw std::out_of_range("History::at");
        return *addressOf(index);
    }

    Iterator begin() const { return {*this, 0}; }
    Iterator end() const { return {*this, size()}; }
    auto rbegin() const { return std::make_reverse_iterator(end()); }
    auto rend() const { return std::make_reverse_iterator(begin()); }

    void push_back(Item item)
    {
        if (m_lastChunk->size() == chunkSize) {
            // A chunk that was duplicated while it filled up may have room to spare.
            if (m_lastChunk->capacity() > chunkSize)
                m_lastChunk.edit().shrink_to_fit();
            m_fullChunks.edit().push_back({m_lastChunk, m_lastChunk->data()});
            m_lastChunk = {};
            m_lastChunk.edit().reserve(chunkSize);
        }
        m_lastChunk.edit().push_back(std::move(item));
    }

    void pop_back()
    {
        if (m_lastChunk->size() > 1 || m_fullChunks->empty()) {
            m_lastChunk.edit().pop_back();
            return;
        }
        m_lastChunk = m_fullChunks->back().chunk;
        m_fullChunks.edit().pop_back();
    }

    /// Keeps at most the first `count` items.
    void truncate(std::size_t count)
    {
        while (size() > count)
            pop_back();
    }

    /// Moves every later item, so it is meant for one near the end.
    void removeAt(std::size_t index)
    {
        for (; index + 1 < size(); ++index)
            edit(index) = Item((*this)[index + 1]);
        pop_back();
    }

    /// The reference must not be used once the list has been copied.
    Item& edit(std::size_t index)
    {
        Q_ASSERT(index < size());
        if (index / chunkSize == m_fullChunks->size())
            return m_lastChunk.edit()[index % chunkSize];
        auto& full = m_fullChunks.edit()[index / chunkSize];
        auto& items = full.chunk.edit();
        full.items = items.data();
        return items[index % chunkSize];
    }
    Item& editLast() { return m_lastChunk.edit().back(); }

private:
    using Chunk = CopyOnWrite<std::vector<Item>>;
    struct FullChunk {
        Chunk chunk;
        /// The chunk's data, kept here to save a cache miss on each random access.
        const Item* items = nullptr;
    };

    const Item* addressOf(std::size_t index) const
    {
        const auto& full = *m_fullChunks;
        return index / chunkSize < full.size() ? full[index / chunkSize].items + index % chunkSize
                                               : m_lastChunk->data() + (index - full.size() * chunkSize);
    }

    CopyOnWrite<std::vector<FullChunk>> m_fullChunks;
    /// Empty only if the whole list is.
    Chunk m_lastChunk;
};

template <typename Item>
class History<Item>::Iterator {
public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Item;
    using difference_type = std::ptrdiff_t;
    using pointer = const Item*;
    using reference = const Item&;

    Iterator() = default;
    Iterator(const History& list, std::size_t index)
        : m_list(&list)
        , m_index(index)
        , m_item(list.addressOf(index))
    {
    }

    /// The item's position in the list.
    std::size_t index() const { return m_index; }

    reference operator*() const { return *m_item; }
    pointer operator->() const { return m_item; }
    reference operator[](difference_type offset) const { return *(*this + offset); }

    Iterator& operator++()
    {
        m_item = ++m_index % chunkSize != 0 ? m_item + 1 : m_list->addressOf(m_index);
        return *this;
    }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator++(int)
    {
        const auto before = *this;
        ++*this;
        return before;
    }
    Iterator operator--(int)
    {
        const auto before = *this;
        --*this;
        return before;
    }
    Iterator& operator+=(difference_type offset)
    {
        m_index += std::size_t(offset);
        m_item = m_list->addressOf(m_index);
        return *this;
    }
    Iterator& operator-=(difference_type offset) { return *this += -offset; }

    friend Iterator operator+(Iterator iterator, difference_type offset) { return iterator += offset; }
    friend Iterator operator+(difference_type offset, Iterator iterator) { return iterator += offset; }
    friend Iterator operator-(Iterator iterator, difference_type offset) { return iterator -= offset; }
    friend difference_type operator-(const Iterator& one, const Iterator& other)
    {
        return difference_type(one.m_index - other.m_index);
    }
    bool operator==(const Iterator& other) const { return m_index == other.m_index; }
    std::strong_ordering operator<=>(const Iterator& other) const { return m_index <=> other.m_index; }

private:
    const History* m_list = nullptr;
    std::size_t m_index = 0;
    const Item* m_item = nullptr;
};

/// Consecutive items of a History. It stands in for `std::ranges::subrange`, which Clang before 16 can't compile.
template <typename Item>
struct Stretch {
    typename History<Item>::const_iterator first;
    typename History<Item>::const_iterator last;

    auto begin() const { return first; }
    auto end() const { return last; }
    auto rbegin() const { return std::make_reverse_iterator(last); }
    auto rend() const { return std::make_reverse_iterator(first); }
    std::size_t size() const { return std::size_t(last - first); }
    bool empty() const { return first == last; }
    const Item& front() const { return *first; }
    const Item& back() const { return *(last - 1); }
    const Item& operator[](std::size_t index) const { return first[std::ptrdiff_t(index)]; }
    /// `count` of its items, from the one at `index` on.
    Stretch part(std::size_t index, std::size_t count) const
    {
        return {first + std::ptrdiff_t(index), first + std::ptrdiff_t(index + count)};
    }
};

} // namespace leaseline
