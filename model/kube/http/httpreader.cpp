#include "model/kube/http/httpreader.h"

#include "model/kube/limits.h"

namespace leaseline::kube {

namespace {

/// Accepts only digits, where toLongLong would also accept a sign or 0x.
std::optional<qint64> lengthOf(QByteArrayView text, int base)
{
    text = text.trimmed();
    bool isNumber = false;
    const qint64 length = text.toLongLong(&isNumber, base);
    return isNumber && std::ranges::all_of(text, [](char digit) { return std::isxdigit(uchar(digit)) != 0; })
               ? std::optional(length)
               : std::nullopt;
}

} // namespace

std::optional<Failure> HttpReader::feed(QByteArrayView bytes, const Handlers& handlers)
{
    while (!bytes.isEmpty() && !isComplete()) {
        if (m_state == State::BodyWithLength || m_state == State::Chunk || m_state == State::BodyUntilClose) {
            const auto piece =
                m_state == State::BodyUntilClose ? bytes : bytes.first(std::min<qint64>(bytes.size(), m_bytesLeft));
            bytes = bytes.sliced(piece.size());
            m_lineBytes = 0;
            if (m_state != State::BodyUntilClose && (m_bytesLeft -= piece.size()) == 0)
                m_state = m_state == State::Chunk ? State::ChunkEnd : State::Complete;
            if (!handlers.body(piece))
                return std::nullopt;
            continue;
        }

        const auto end = bytes.indexOf('\n');
        const auto part = end < 0 ? bytes : bytes.first(end + 1);
        bytes = bytes.sliced(part.size());
        if ((m_lineBytes += part.size()) > limits::headerBytes)
            return pastSizeLimit("the answer's headers are", limits::headerBytes);
        m_line += part;
        const bool hadHead = status() != 0;
        // Another protocol may never send a line break, so it is recognised by its first bytes.
        const bool isNotHttp = m_state == State::Status && !QByteArrayView("HTTP/1.").startsWith(m_line.left(7));
        if (isNotHttp || (end >= 0 && !takeLine(QByteArrayView(std::exchange(m_line, {})).trimmed())))
            return Failure{Fault::Malformed, "the answer is not HTTP/1.1"};
        if (!hadHead && status() != 0)
            handlers.head();
    }
    m_keepsAlive = m_keepsAlive && bytes.isEmpty();
    return std::nullopt;
}

bool HttpReader::takeLine(QByteArrayView line)
{
    switch (m_state) {
    case State::Status:
        m_status = line.size() >= 12 ? int(lengthOf(line.sliced(9, 3), 10).value_or(0)) : 0;
        m_keepsAlive = line.startsWith("HTTP/1.1");
        m_headers.clear();
        m_state = State::Headers;
        return m_status >= 100;
    case State::Headers:
        if (const auto colon = line.indexOf(':'); colon > 0)
            m_headers[line.first(colon).toByteArray().toLower()] = line.sliced(colon + 1).trimmed().toByteArray();
        return !line.isEmpty() || beginBody();
    case State::ChunkSize:
        m_bytesLeft = lengthOf(line.contains(';') ? line.first(line.indexOf(';')) : line, 16).value_or(-1);
        m_state = m_bytesLeft == 0 ? State::Trailers : State::Chunk;
        return m_bytesLeft >= 0;
    case State::ChunkEnd: m_state = State::ChunkSize; return line.isEmpty();
    default: m_state = line.isEmpty() ? State::Complete : State::Trailers; return true;
    }
}

bool HttpReader::beginBody()
{
    m_keepsAlive = m_keepsAlive && !header("connection").toLower().contains("close");
    // A 1xx answer has no body, and the real answer follows it.
    if (m_status < 200)
        m_state = State::Status;
    else if (m_status == 204 || m_status == 304)
        m_state = State::Complete;
    else if (header("transfer-encoding").toLower().contains("chunked"))
        m_state = State::ChunkSize;
    else if (!m_headers.contains("content-length"))
        m_state = State::BodyUntilClose;
    else if ((m_bytesLeft = lengthOf(header("content-length"), 10).value_or(-1)) >= 0)
        m_state = m_bytesLeft == 0 ? State::Complete : State::BodyWithLength;
    else
        return false;
    return true;
}

} // namespace leaseline::kube
