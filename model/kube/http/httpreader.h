#pragma once

#include "model/kube/failure.h"

#include <QHash>

#include <functional>
#include <optional>

namespace leaseline::kube {

/// Parses one HTTP/1.1 answer to a GET, as its bytes arrive.
///
/// No library does this for less: Debian 12 has no llhttp library, http-parser is no longer maintained, and an adapter
/// for Boost.Beast's parser would be about as long as this class.
class HttpReader {
public:
    struct Handlers {
        std::function<void()> head;
        /// A piece of the body, without its framing. False stops the reading.
        std::function<bool(QByteArrayView)> body;
    };

    std::optional<Failure> feed(QByteArrayView bytes, const Handlers& handlers);

    /// 0 until all headers have been read.
    int status() const { return m_state == State::Status || m_state == State::Headers ? 0 : m_status; }
    /// The name must be in lower case.
    QByteArray header(const QByteArray& name) const { return m_headers.value(name); }
    bool isComplete() const { return m_state == State::Complete; }
    /// The body has no length, and ends with the connection.
    bool endsWithConnection() const { return m_state == State::BodyUntilClose; }
    /// Whether the connection can carry another request.
    bool leavesConnectionUsable() const { return isComplete() && m_keepsAlive; }

private:
    enum class State {
        Status,
        Headers,
        BodyWithLength,
        BodyUntilClose,
        ChunkSize,
        Chunk,
        ChunkEnd,
        Trailers,
        Complete
    };

    bool takeLine(QByteArrayView line);
    bool beginBody();

    State m_state = State::Status;
    int m_status = 0;
    bool m_keepsAlive = true;
    QHash<QByteArray, QByteArray> m_headers;
    QByteArray m_line;
    /// The bytes of headers or chunk framing since the last byte of the body.
    qsizetype m_lineBytes = 0;
    /// The bytes that the body, or the present chunk, still has to come.
    qint64 m_bytesLeft = 0;
};

} // namespace leaseline::kube
