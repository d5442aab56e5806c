#include "model/kube/watch/splitters.h"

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
    qsizetype start = 0;
    for (qsizetype index = 0; index < bytes.size(); ++index) {
        const char byte = bytes[index];
        if (m_inString) {
            m_inString = m_escaped || byte != '"';
            m_escaped = !m_escaped && byte == '\\';
        } else if (byte == '"') {
            m_inString = true;
        } else if (byte == '{' || byte == '[' || byte == '}' || byte == ']') {
            auto error = keep(bytes.sliced(start, index - start));
            if (!error)
                error = byte == '{' || byte == '[' ? open(byte) : close(byte, handler);
            if (error)
                return error;
            start = index + 1;
        }
    }
    return keep(bytes.sliced(start));
}

std::optional<Error> ListSplitter::keep(QByteArrayView bytes)
{
    // What stands between two items goes nowhere.
    return m_inItems && m_depth == itemsDepth ? std::nullopt : appendBounded(m_inItems ? m_item : m_envelope, bytes);
}

std::optional<Error> ListSplitter::open(char bracket)
{
    if (++m_depth > limits::nesting)
        return Error{QString("the JSON nests deeper than the limit of %1 levels").arg(limits::nesting)};
    auto error = keep({&bracket, 1});
    if (!error && m_depth == itemsDepth && bracket == '[')
        m_inItems = atItemsKey();
    return error;
}

std::optional<Error> ListSplitter::close(char bracket, const PieceHandler& handler)
{
    if (m_depth == 0)
        return Error{"the answer is not a JSON object"};
    m_inItems = m_inItems && m_depth > itemsDepth;
    auto error = keep({&bracket, 1});
    if (--m_depth == itemsDepth && m_inItems && !error) {
        error = handler(m_item);
        m_item.resize(0);
    }
    return error;
}

} // namespace leaseline::kube
