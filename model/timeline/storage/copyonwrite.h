#pragma once

#include <QExplicitlySharedDataPointer>
#include <QSharedData>

#include <map>

namespace leaseline {

/// A value that its copies share until one of them edits it. Each copy may be used on a different thread.
template <typename Value>
class CopyOnWrite {
public:
    const Value& operator*() const { return m_box ? m_box->value : empty(); }
    const Value* operator->() const { return &**this; }

    /// Copies the value first if it is shared, so a reference from an earlier read must not be used afterwards.
    /// Nor may the result be used once this object has been copied again.
    Value& edit()
    {
        // Qt's own test for sharing is a relaxed load, which would not order our writes after the last reads of a
        // thread that has just dropped its copy.
        if (!m_box)
            m_box.reset(new Box);
        else if (m_box->ref.loadAcquire() > 1)
            m_box.reset(new Box(*m_box));
        return m_box->value;
    }

private:
    struct Box : QSharedData {
        Value value;
    };

    static const Value& empty()
    {
        static const Value value;
        return value;
    }

    QExplicitlySharedDataPointer<Box> m_box;
};

/// A `CopyOnWrite` map that is read like a plain one.
template <typename Key, typename Mapped>
class SharedMap {
public:
    using key_type = Key;
    using mapped_type = Mapped;

    auto begin() const { return m_map->begin(); }
    auto end() const { return m_map->end(); }
    auto size() const { return m_map->size(); }
    bool empty() const { return m_map->empty(); }
    auto find(const Key& key) const { return m_map->find(key); }
    bool contains(const Key& key) const { return m_map->contains(key); }
    const Mapped& at(const Key& key) const { return m_map->at(key); }

    /// The first edit after a snapshot copies every entry, so call this only to make a real change.
    std::map<Key, Mapped>& edit() { return m_map.edit(); }

private:
    CopyOnWrite<std::map<Key, Mapped>> m_map;
};

} // namespace leaseline
