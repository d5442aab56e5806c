#pragma once

#include "model/kube/failure.h"

#include <functional>
#include <optional>

namespace leaseline::kube {

/// Takes one whole JSON text. A failure stops the splitter.
using PieceHandler = std::function<std::optional<Failure>(QByteArrayView)>;

/// Cuts a watch stream into its events, one a line, in bounded memory.
class LineSplitter {
public:
    std::optional<Failure> feed(QByteArrayView bytes, const PieceHandler& handler);

private:
    QByteArray m_partial;
};

/// Hands out the `items` of a list as their bytes arrive, so that a large list is never held whole. It only finds
/// where each item ends. simdjson parses the items, and can't do this part: it needs a whole document in memory.
class ListSplitter {
public:
    std::optional<Failure> feed(QByteArrayView bytes, const PieceHandler& handler);

    /// The list without its items.
    const QByteArray& envelope() const { return m_envelope; }

private:
    /// Inside the list's object, and inside its array.
    static constexpr int itemsDepth = 2;

    bool atItemsKey() const;
    std::optional<Failure> keep(QByteArrayView bytes);
    std::optional<Failure> open(char bracket);
    std::optional<Failure> close(char bracket, const PieceHandler& handler);

    QByteArray m_envelope;
    QByteArray m_item;
    int m_depth = 0;
    bool m_inString = false;
    bool m_escaped = false;
    bool m_inItems = false;
};

} // namespace leaseline::kube
