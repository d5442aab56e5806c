#include "model/kube/http/gunzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>

namespace leaseline::kube {

Gunzip::Gunzip()
    : m_stream(std::make_unique<z_stream>())
{
    constexpr int gzipFraming = 16;
    inflateInit2(m_stream.get(), gzipFraming + MAX_WBITS);
}

Gunzip::~Gunzip()
{
    inflateEnd(m_stream.get());
}

bool Gunzip::feed(QByteArrayView input, const std::function<bool(QByteArrayView)>& output)
{
    std::array<Bytef, 65536> buffer; // NOLINT(*-member-init): inflate fills what is read
    m_stream->next_in = reinterpret_cast<const Bytef*>(input.data());
    m_stream->avail_in = uInt(input.size());
    for (bool full = false; m_stream->avail_in > 0 || (full && !m_complete);) {
        // A gzip file may be several members in a row.
        if (m_complete)
            inflateReset(m_stream.get());
        m_stream->next_out = buffer.data();
        m_stream->avail_out = uInt(buffer.size());
        const int status = inflate(m_stream.get(), Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            return false;
        m_complete = status == Z_STREAM_END;
        full = m_stream->avail_out == 0;
        const QByteArrayView piece(buffer.data(), qsizetype(buffer.size() - m_stream->avail_out));
        if (!piece.isEmpty() && !output(piece))
            break;
    }
    return true;
}

} // namespace leaseline::kube
