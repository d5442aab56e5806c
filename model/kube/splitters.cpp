#include "model/kube/splitters.h"

#include "model/base/text.h"
#include "model/kube/limits.h"

namespace leaseline::kube {

namespace {

std::optional<Error> appendBounded(QByteArray& buffer, QByteArrayView bytes)
{
    if (buffer.size() + bytes.size() > limits::objectBytes)
        return Error{"an object is larger than the limit of " + formatBytes(double(limits::objectBytes))};
    buffer += bytes;
    return std::nullopt;
}

} // namespace

std::optional<Error> LineSplitter::feed(QByteArrayView bytes, const PieceHandler& handler)
{
    for (qsizetype end = 0; (end = bytes.indexOf('\n')) >= 0; bytes = bytes.sliced(end + 1)) {
        if (auto error = appendBounded(m_partial, bytes.first(end)))
            return error;
        auto error = QByteArrayView(m_partial).trimmed().isEmpty() ? std::nullopt : handler(m_partial);
        m_partial.resize(0);
        if (error)
            return error;
    }
    return appendBounded(m_partial, bytes);
}

bool ListSplitter::atItemsKey() const
{
    const auto before = QByteArrayView(m_envelope).chopped(1).trimmed();
    return before.endsWith(':') && before.chopped(1).trimmed().endsWith("\"items\"");
}

std::optional<Error> ListSplitter::feed(QByteArrayView bytes, const PieceHandler& handler)
{
    // Bytes from `start` on have not yet been given to the envelope or the item. Those between items go nowhere.
    qsizetype start = 0;
    const auto flushTo = [&](qsizetype end) -> std::optional<Error> {
        const auto piece = bytes.sliced(start, end - start);
        start = end;
        if (m_inItems && m_depth <= 2)
            return std::nullopt;
        return appendBounded(m_inItems ? m_item : m_envelope, piece);
    };

    for (qsizetype index = 0; index < bytes.size(); ++index) {
        const char byte = bytes[index];
        std::optional<Error> error;
        if (m_inString) {
            m_inString = m_escaped || byte != '"';
            m_escaped = !m_escaped && byte == '\\';
            continue;
        }
        if (byte == '"') {
            m_inString = true;
        } else if (byte == '{' || byte == '[') {
            if (m_inItems && m_depth == 2) {
                start = index;
            } else if (m_depth == 1 && byte == '[') {
                error = flushTo(index + 1);
                m_inItems = !error && atItemsKey();
            }
            if (++m_depth > limits::nesting)
                return Error{QString("the JSON nests deeper than the limit of %1 levels").arg(limits::nesting)};
        } else if (byte == '}' || byte == ']') {
            if (m_inItems && m_depth == 3) {
                error = flushTo(index + 1);
                if (!error)
                    error = handler(m_item);
                m_item.resize(0);
            } else if (m_inItems && m_depth == 2) {
                start = index;
                m_inItems = false;
            }
            if (--m_depth < 0)
                return Error{"the answer is not a JSON object"};
        }
        if (error)
            return error;
    }
    return flushTo(bytes.size());
}

} // namespace leaseline::kube
