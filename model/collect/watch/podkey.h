#pragma once

#include <QUuid>

#include <string_view>

namespace leaseline::collect {

/// Tells one pod from all others. It is a digest of the uid, which takes a fifth of the memory of the text.
class PodKey {
public:
    PodKey() = default;
    explicit PodKey(std::string_view uid)
        : m_digest(QUuid::createUuidV5(QUuid(), QByteArray::fromRawData(uid.data(), std::ssize(uid))))
    {
    }

    bool isEmpty() const { return m_digest.isNull(); }
    bool operator==(const PodKey&) const = default;

    struct Hash {
        size_t operator()(const PodKey& key) const noexcept { return qHash(key.m_digest); }
    };

private:
    QUuid m_digest;
};

} // namespace leaseline::collect
