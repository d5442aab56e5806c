#include "model/kube/watch/splitters.h"

#include "model/kube/limits.h"

namespace leaseline::kube {

namespace {

std::optional<Failure> appendBounded(QByteArray& buffer, QByteArrayView bytes)
{
    if (buffer.size() + bytes.size() > limits::objectBytes)
        return pastSizeLimit("an object is", limits::objectBytes);
    buffer += bytes;
    return std::nullopt;
}

} // namespace

std::optional<Failure> LineSplitter::feed(QByteArrayView bytes, const PieceHandler& handler)
{
    for (qsizetype end = 0; (end = bytes.indexOf('\n')) >= 0; bytes = bytes.sliced(end + 1)) {
        if (auto failure = appendBounded(m_partial, bytes.first(end)))
            return failure;
        auto failure = QByteArrayView(m_partial).trimmed().isEmpty() ? std::nullopt : handler(m_partial);
        m_partial.resize(0);
        if (failure)
            return failure;
    }
    return appendBounded(m_partial, bytes);
}

bool ListSplitter::atItemsKey() const
{
    const auto before = QByteArrayView(m_envelope).chopped(1).trimmed();
    return before.endsWith(':') && before.chopped(1).trimmed().endsWith("\"items\"");
}

std::optional<Failure> ListSplitter::feed(QByteArrayView bytes, const PieceHandler& handler)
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
            auto failure = keep(bytes.sliced(start, index - start));
            if (!failure)
                failure = byte == '{' || byte == '[' ? open(byte) : close(byte, handler);
            if (failure)
                return failure;
            start = index + 1;
        }
    }
    return keep(bytes.sliced(start));
}

std::optional<Failure> ListSplitter::keep(QByteArrayView bytes)
{
    // The commas and spaces between items are dropped.
    return m_inItems && m_depth == itemsDepth ? std::nullopt : appendBounded(m_inItems ? m_item : m_envelope, bytes);
}

std::optional<Failure> ListSplitter::open(char bracket)
{
    if (++m_depth > limits::nesting)
        return Failure{Fault::Malformed,
                       QString("the JSON nests deeper than the limit of %1 levels").arg(limits::nesting)};
    auto failure = keep({&bracket, 1});
    if (!failure && m_depth == itemsDepth && bracket == '[')
        m_inItems = atItemsKey();
    return failure;
}

std::optional<Failure> ListSplitter::close(char bracket, const PieceHandler& handler)
{
    if (m_depth == 0)
        return Failure{Fault::Malformed, "the answer is not a JSON object"};
    m_inItems = m_inItems && m_depth > itemsDepth;
    auto failure = keep({&bracket, 1});
    if (--m_depth == itemsDepth && m_inItems && !failure) {
        failure = handler(m_item);
        m_item.resize(0);
    }
    return failure;
}

} // namespace leaseline::kube
