#include "model/metrics/expositionreader.h"

#include <algorithm>
#include <limits>

namespace leaseline::metrics {

namespace {

constexpr size_t seriesBytesLimit = 4096;
/// Only this much of a line is looked at. A longer one can only be a comment or a series that is not wanted.
constexpr size_t lineBytesRead = 65536;

bool isBlank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

void skipBlanks(std::string_view& text)
{
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
}

template <typename Predicate>
std::string_view takeWhile(std::string_view& text, Predicate belongs)
{
    const auto taken = text.substr(0, size_t(std::ranges::find_if_not(text, belongs) - text.begin()));
    text.remove_prefix(taken.size());
    return taken;
}

std::string_view takeName(std::string_view& text)
{
    return takeWhile(text, [](char byte) {
        return (byte >= 'a' && byte <= 'z') || byte == '_' || (byte >= '0' && byte <= ':')
               || (byte >= 'A' && byte <= 'Z');
    });
}

std::string_view takeWord(std::string_view& text)
{
    skipBlanks(text);
    return takeWhile(text, [](char byte) { return !isBlank(byte); });
}

bool take(std::string_view& text, char expected)
{
    skipBlanks(text);
    if (!text.starts_with(expected))
        return false;
    text.remove_prefix(1);
    return true;
}

/// The text between quotes, still escaped.
std::optional<std::string_view> takeQuoted(std::string_view& text)
{
    if (!take(text, '"'))
        return std::nullopt;
    for (size_t index = 0; index < text.size(); index += text[index] == '\\' ? 2 : 1) {
        if (text[index] == '"') {
            const auto content = text.substr(0, index);
            text.remove_prefix(index + 1);
            return content;
        }
    }
    return std::nullopt;
}

QByteArray unescape(std::string_view text)
{
    if (text.find('\\') == std::string_view::npos)
        return QByteArrayView(text).toByteArray();
    QByteArray value;
    for (size_t index = 0; index < text.size(); ++index) {
        const bool escaped = text[index] == '\\';
        const char byte = text[escaped ? ++index : index];
        value += escaped && byte == 'n' ? '\n' : byte;
    }
    return value;
}

/// Passes over `{…}` if it is there, and gives each label's name and escaped value to `visit`.
template <typename Visit>
bool takeLabels(std::string_view& text, Visit visit)
{
    if (!take(text, '{'))
        return true;
    while (!take(text, '}')) {
        const auto name = takeName(text);
        const auto value = !name.empty() && take(text, '=') ? takeQuoted(text) : std::nullopt;
        if (!value)
            return false;
        visit(name, *value);
        if (!take(text, ','))
            return take(text, '}');
    }
    return true;
}

std::optional<Sample> parseSample(const std::string_view line)
{
    auto rest = line;
    const auto name = takeName(rest);
    auto identity = hashOfText(name);
    if (!takeLabels(rest, [&](auto label, auto value) { identity += hashOfLabel(label, value); }))
        return std::nullopt;
    const auto series = line.substr(0, line.size() - rest.size());
    const auto value = parseNumber(takeWord(rest));
    const auto timestamp = takeWord(rest);
    if (!value || (!timestamp.empty() && !parseNumber(timestamp)) || !takeWord(rest).empty())
        return std::nullopt;
    return Sample{series, identity, *value};
}

void readComment(std::string_view line, ExpositionReader::Listener& listener)
{
    if (takeWord(line) != "#" || takeWord(line) != "TYPE")
        return;
    skipBlanks(line);
    if (const auto name = takeName(line); !name.empty())
        listener.declareType(name, takeWord(line));
}

Error htmlError()
{
    return {"the body is HTML, not metrics"};
}

} // namespace

std::optional<double> parseNumber(std::string_view text)
{
    bool isNumber = false;
    const double value = QByteArrayView(text).toDouble(&isNumber);
    if (isNumber)
        return value;
    if (text == "NaN")
        return std::numeric_limits<double>::quiet_NaN();
    if (text == "+Inf" || text == "Inf" || text == "-Inf")
        return (text == "-Inf" ? -1 : 1) * std::numeric_limits<double>::infinity();
    return std::nullopt;
}

SeriesKey Sample::key() const
{
    auto text = series;
    SeriesKey key{QByteArrayView(takeName(text)).toByteArray()};
    key.labels.reserve(size_t(std::ranges::count(text, '=')));
    takeLabels(text, [&](auto name, auto escaped) {
        key.labels.push_back({QByteArrayView(name).toByteArray(), unescape(escaped)});
    });
    if (!std::ranges::is_sorted(key.labels, std::less()))
        std::ranges::sort(key.labels, std::less());
    return key;
}

std::optional<Error> ExpositionReader::feed(std::string_view piece, Listener& listener)
{
    while (!piece.empty()) {
        if (m_unfinished.empty() && piece.front() == '\n') {
            const char* next = piece.data();
            for (const char* end = next + piece.size(); next != end && *next == '\n';)
                ++next;
            m_linesRead += next - piece.data();
            piece.remove_prefix(size_t(next - piece.data()));
            continue;
        }
        const auto end = piece.find('\n');
        auto line = piece.substr(0, std::min(end, lineBytesRead - m_unfinished.size()));
        if (end == std::string_view::npos || !m_unfinished.empty())
            line = m_unfinished += line;
        if (end == std::string_view::npos)
            break;
        piece.remove_prefix(end + 1);
        ++m_linesRead;
        if (auto error = readLine(line, listener))
            return error;
        m_unfinished.clear();
    }
    return std::nullopt;
}

std::optional<Error> ExpositionReader::finish() const
{
    std::string_view rest = m_unfinished;
    skipBlanks(rest);
    if (rest.empty())
        return std::nullopt;
    return rest.starts_with('<') ? htmlError()
                                 : Error{QString("the body is cut in the middle of line %1").arg(m_linesRead + 1)};
}

std::optional<Error> ExpositionReader::readLine(std::string_view line, Listener& listener)
{
    // Most of a large body ends here.
    if (!m_isNameWanted && !m_name.empty() && line.size() > m_name.size() && line[m_name.size()] == '{'
        && line.starts_with(m_name))
        return std::nullopt;
    auto text = line;
    skipBlanks(text);
    if (text.starts_with('<'))
        return htmlError();
    if (text.starts_with('#'))
        readComment(text, listener);
    return text.empty() || text.starts_with('#') ? std::nullopt : readSample(line, listener);
}

std::optional<Error> ExpositionReader::readSample(std::string_view line, Listener& listener)
{
    const bool isWhole = line.size() < lineBytesRead;
    skipBlanks(line);
    auto rest = line;
    const auto name = takeName(rest);
    const auto sample = isWhole ? parseSample(line) : std::nullopt;
    if (name.empty() || (isWhole ? !sample : !take(rest, '{')))
        return Error{QString("line %1 is not a metric").arg(m_linesRead)};
    if (name != m_name) {
        m_name = name;
        m_isNameWanted = listener.beginName(name);
    }
    if (!m_isNameWanted)
        return std::nullopt;
    if (!sample || sample->series.size() > seriesBytesLimit)
        return Error{QString("the series in line %1 is longer than the limit of 4 KiB").arg(m_linesRead)};
    return listener.addSample(*sample);
}

} // namespace leaseline::metrics
