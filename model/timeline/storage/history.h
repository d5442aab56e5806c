#pragma once

#include <cstddef>
#include <deque>

namespace leaseline {

/// A list that grows all through a run. A vector would leave holes in the heap as it moves, and stall the window.
template <typename Item>
using History = std::deque<Item>;

/// Items in a row in a History. Clang before 16 can't compile libstdc++'s `subrange`.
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
};

} // namespace leaseline
