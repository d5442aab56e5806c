#pragma once

#include "model/base/result.h"
#include "model/observation/observation.h"

#include <map>

namespace leaseline::recording {

/// A reader refuses a chunk that unpacks to more, and one whose layouts do.
constexpr qsizetype largestChunk = 256 << 20;

/// What the observations of a chunk are coded against. Each chunk starts from nothing, so it can be read alone.
struct ChunkState {
    qint64 sequence = 0;
    Instant time;
    Duration wallOffset = 0s;
    /// The last scrape of each target.
    std::map<Target, metrics::Scrape> scrapes;
    /// What the chunk's packed layouts take when they are unpacked.
    qsizetype layoutBytes = 0;
};

/// Codes observations as a CBOR sequence. docs/recording.md gives the format.
class ChunkEncoder {
public:
    QByteArray encode(const Observation& observation);
    qsizetype layoutBytes() const { return m_state.layoutBytes; }

private:
    ChunkState m_state;
};

/// Undoes `qCompress`. Nothing if the result would be larger than that.
std::optional<QByteArray> unpack(const QByteArray& packed, qsizetype mostBytes);

class ChunkDecoder {
public:
    struct KnownLayout {
        std::shared_ptr<const metrics::Layout> layout;
        QByteArray packed;
    };

    /// Takes the next whole observations of the chunk.
    Result<Observations> decode(const QByteArray& bytes);
    void beginChunk() { m_state = {}; }

private:
    ChunkState m_state;
    /// Lets equal layouts share one pointer across chunks.
    std::map<Target, KnownLayout> m_layouts;
};

} // namespace leaseline::recording
