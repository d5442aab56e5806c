#include "model/metrics/exposition.h"

#include <limits>
#include <map>

namespace leaseline::metrics {

namespace {

constexpr size_t seriesBytesLimit = 4096;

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
    QByteArray value;
    for (size_t index = 0; index < text.size(); ++index) {
        const bool escaped = text[index] == '\\';
        const char byte = text[escaped ? ++index : index];
        value += escaped && byte == 'n' ? '\n' : byte;
    }
    return value;
}

/// Passes over `{…}` if it is there, and adds its labels to `labels` unless that is null.
bool takeLabels(std::string_view& text, std::vector<Label>* labels)
{
    if (!take(text, '{'))
        return true;
    while (!take(text, '}')) {
        const auto name = takeName(text);
        const auto value = !name.empty() && take(text, '=') ? takeQuoted(text) : std::nullopt;
        if (!value)
            return false;
        if (labels != nullptr)
            labels->push_back({QByteArrayView(name).toByteArray(), unescape(*value)});
        if (!take(text, ','))
            return take(text, '}');
    }
    return true;
}

struct Sample {
    std::string_view name;
    std::string_view series;
    double value = 0;
};

std::optional<Sample> parseSample(const std::string_view line)
{
    auto rest = line;
    const auto name = takeName(rest);
    if (name.empty() || !takeLabels(rest, nullptr))
        return std::nullopt;
    const auto series = line.substr(0, line.size() - rest.size());
    const auto value = parseNumber(takeWord(rest));
    const auto timestamp = takeWord(rest);
    if (!value || (!timestamp.empty() && !parseNumber(timestamp)) || !takeWord(rest).empty())
        return std::nullopt;
    return Sample{name, series, *value};
}

SeriesKey keyOf(std::string_view series)
{
    SeriesKey key{QByteArrayView(takeName(series)).toByteArray()};
    takeLabels(series, &key.labels);
    std::ranges::sort(key.labels, std::less());
    return key;
}

size_t hashOf(const SeriesKey& key)
{
    // Qt's own hash of bytes has only 32 bits on some processors, which 100,000 series would collide in.
    QByteArray text = key.name;
    for (const auto& [name, value] : key.labels)
        text += '\0' + name + '\0' + value;
    return std::hash<std::string_view>()(viewOf(text));
}

/// Gives each wanted sample to `visit`, until that returns false.
template <typename Visit>
std::optional<Error> forEachSample(std::string_view body, const ExpositionParser::Filter& wanted, Visit visit)
{
    std::string_view lastName;
    bool lastWanted = false;

    for (qint64 number = 1; !body.empty(); ++number) {
        const auto end = body.find('\n');
        auto line = body.substr(0, end);
        body.remove_prefix(std::min(body.size(), line.size() + 1));
        skipBlanks(line);
        if (line.starts_with('<'))
            return Error{"the body is HTML, not metrics"};
        if (end == std::string_view::npos && !line.empty())
            return Error{QString("the body is cut in the middle of line %1").arg(number)};
        if (line.empty() || line.starts_with('#'))
            continue;

        const auto sample = parseSample(line);
        if (!sample)
            return Error{QString("line %1 is not a metric").arg(number)};
        if (std::exchange(lastName, sample->name) != sample->name)
            lastWanted = wanted(sample->name);
        if (!lastWanted)
            continue;
        if (sample->series.size() > seriesBytesLimit)
            return Error{QString("the series in line %1 is longer than the limit of 4 KiB").arg(number)};
        if (!visit(*sample))
            break;
    }
    return std::nullopt;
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

Result<Scrape> ExpositionParser::parse(std::string_view body)
{
    if (auto scrape = parseAsBefore(body))
        return std::move(*scrape);
    return parseAnew(body);
}

std::optional<Scrape> ExpositionParser::parseAsBefore(std::string_view body) const
{
    Scrape scrape{m_layout, std::vector<double>(m_layout->size())};
    auto known = m_known.begin();
    bool isSame = true;
    const auto error = forEachSample(body, m_wanted, [&](const Sample& sample) {
        isSame = known != m_known.end() && known->textHash == std::hash<std::string_view>()(sample.series);
        if (const auto position = isSame ? (known++)->position : std::nullopt)
            scrape.values[*position] += sample.value;
        return isSame;
    });
    return !error && isSame && known == m_known.end() ? std::optional(std::move(scrape)) : std::nullopt;
}

Result<Scrape> ExpositionParser::parseAnew(std::string_view body)
{
    Layout layout;
    std::vector<double> values;
    std::map<SeriesKey, quint32> positions;
    std::vector<KnownSample> known;
    std::vector<size_t> keyHashes;
    const auto error = forEachSample(body, m_wanted, [&](const Sample& sample) {
        auto key = keyOf(sample.series);
        keyHashes.push_back(hashOf(key));
        known.push_back({std::hash<std::string_view>()(sample.series)});
        if (const auto kept = m_reduce(std::move(key))) {
            const auto [entry, isNew] = positions.try_emplace(*kept, quint32(layout.size()));
            if (isNew) {
                layout.push_back(*kept);
                values.push_back(0);
            }
            known.back().position = entry->second;
            values[entry->second] += sample.value;
        }
        return layout.size() <= seriesLimit;
    });
    if (error)
        return *error;
    if (layout.size() > seriesLimit)
        return Error{"the body has more than the limit of 20,000 wanted series"};
    std::ranges::sort(keyHashes);
    if (std::ranges::adjacent_find(keyHashes) != keyHashes.end())
        return Error{"the body gives a series twice"};

    m_known = std::move(known);
    if (layout != *m_layout)
        m_layout = std::make_shared<Layout>(std::move(layout));
    return Scrape{m_layout, std::move(values)};
}

} // namespace leaseline::metrics
