#pragma once

#include "model/base/result.h"
#include "model/observation/observation.h"

#include <map>

namespace leaseline::recording {

/// What the observations of a chunk are coded against. Each chunk starts from nothing, so it can be read alone.
struct ChunkState {
    qint64 sequence = 0;
    Instant time;
    Duration wallOffset = 0s;
    /// The last scrape of each target.
    std::map<Target, metrics::Scrape> scrapes;
};

/// Codes observations as a CBOR sequence. docs/recording.md gives the format.
class ChunkEncoder {
public:
    QByteArray encode(const Observation& observation);

private:
    ChunkState m_state;
};

class ChunkDecoder {
public:
    struct KnownLayout {
        std::shared_ptr<const metrics::Layout> layout;
        QByteArray bytes;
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
