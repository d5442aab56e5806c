#include "model/kube/config/yamljson.h"

#include "model/kube/limits.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringDecoder>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <sstream>

namespace leaseline::kube {

namespace {

const char* const tooDeep = "it nests deeper than the limit of 100 levels";
const char* const tooManyValues = "it holds more than the limit of 200,000 values";

struct NestingError : YAML::ParserException {
    explicit NestingError(const YAML::Mark& place)
        : YAML::ParserException(place, tooDeep)
    {
    }
};

/// Estimates the number of tokens from the punctuation, before yaml-cpp sees the text. The Builder's own limit comes
/// too late for a long list in brackets: yaml-cpp reads all of it ahead, and allocates over a hundred bytes for each
/// token.
bool hasTooManyTokens(QStringView text)
{
    // Five for each allowed value: a string in JSON, with its two quotes and a separator, costs four.
    qsizetype budget = 5 * limits::kubeconfigValues;
    const auto isBlank = [&](qsizetype place) { return place < 0 || place >= text.size() || text[place].isSpace(); };
    for (qsizetype place = 0; place < text.size() && budget >= 0; ++place) {
        const QChar character = text[place];
        if (character == '"' || character == '\'')
            budget -= 1;
        else if (QStringView(u"[]{},!&*?").contains(character)
                 || (QStringView(u"#%.").contains(character) && isBlank(place - 1))
                 || (QStringView(u":-").contains(character) && isBlank(place + 1)))
            budget -= 2;
    }
    return budget < 0;
}

QJsonValue plainScalar(const QString& text)
{
    static const QRegularExpression yes("^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$");
    static const QRegularExpression no("^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$");
    static const QRegularExpression number(R"(^[-+]?(\.\d+|\d[\d_]*(\.\d*)?)([eE][-+]?\d{1,2})?$)");
    if (yes.match(text).hasMatch())
        return true;
    if (no.match(text).hasMatch())
        return false;
    if (number.match(text).hasMatch())
        return text.toDouble();
    return text;
}

/// Builds the value from the parser's events, so that a limit stops the parser before memory is spent.
class Builder final : public YAML::EventHandler {
public:
    QJsonValue document;

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(mark, anchor, {}); }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override
    {
        const auto found = m_anchors.find(anchor);
        if (found == m_anchors.end())
            throw YAML::ParserException(mark, "an anchor contains itself");
        countValues(mark, found->second.valueCount);
        add(mark, YAML::NullAnchor, found->second);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override
    {
        const auto text = QString::fromStdString(value);
        const ParsedValue parsed{tag == "?" && !expectsKey() ? plainScalar(text) : QJsonValue(text),
                                 1 + text.size() / 128};
        countValues(mark, parsed.valueCount);
        add(mark, anchor, parsed);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override
    {
        open(mark, anchor, false);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override
    {
        open(mark, anchor, true);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct ParsedValue {
        QJsonValue value;
        qsizetype valueCount = 1;
        qsizetype depth = 0;
    };
    struct Container {
        YAML::Mark mark;
        YAML::anchor_t anchor = YAML::NullAnchor;
        bool isMap = false;
        qsizetype valueCountBefore = 0;
        qsizetype depth = 1;
        QJsonArray items;
        std::map<QString, QJsonValue> fields;
        std::optional<QString> key;
    };

    bool expectsKey() const { return !m_open.empty() && m_open.back().isMap && !m_open.back().key; }

    void countValues(const YAML::Mark& mark, qsizetype valueCount)
    {
        m_valueCount += valueCount;
        if (m_valueCount > limits::kubeconfigValues)
            throw YAML::ParserException(mark, tooManyValues);
    }

    void open(const YAML::Mark& mark, YAML::anchor_t anchor, bool isMap)
    {
        if (std::ssize(m_open) >= limits::nesting)
            throw NestingError(mark);
        m_open.push_back({mark, anchor, isMap, m_valueCount});
        countValues(mark, 1);
    }

    void close()
    {
        const auto done = std::move(m_open.back());
        m_open.pop_back();
        QJsonObject object;
        for (const auto& [key, value] : done.fields)
            object.insert(key, value);
        add(done.mark, done.anchor,
            {done.isMap ? QJsonValue(object) : QJsonValue(done.items), m_valueCount - done.valueCountBefore,
             done.depth});
    }

    void add(const YAML::Mark& mark, YAML::anchor_t anchor, const ParsedValue& parsed)
    {
        if (parsed.value.isNull())
            countValues(mark, 1);
        if (std::ssize(m_open) + parsed.depth > limits::nesting)
            throw NestingError(mark);
        if (anchor != YAML::NullAnchor)
            m_anchors[anchor] = parsed;
        if (m_open.empty()) {
            document = parsed.value;
            return;
        }
        auto& parent = m_open.back();
        parent.depth = std::max(parent.depth, parsed.depth + 1);
        if (!parent.isMap)
            parent.items.append(parsed.value);
        else if (!parent.key)
            parent.key = parsed.value.toString();
        else
            set(parent, *std::exchange(parent.key, std::nullopt), parsed.value);
    }

    static void set(Container& map, const QString& key, const QJsonValue& value)
    {
        if (key != "<<") {
            map.fields[key] = value;
            return;
        }
        const auto sources = value.isArray() ? value.toArray() : QJsonArray{value};
        for (auto index = sources.size() - 1; index >= 0; --index) {
            const auto source = sources.at(index).toObject();
            for (auto field = source.begin(); field != source.end(); ++field)
                map.fields[field.key()] = field.value();
        }
    }

    std::vector<Container> m_open;
    std::map<YAML::anchor_t, ParsedValue> m_anchors;
    qsizetype m_valueCount = 0;
};

Error errorWithPosition(const YAML::Exception& error)
{
    // After a colon, yaml-cpp's messages quote the input, which may be a secret.
    return Error{QString("line %1, column %2: %3")
                     .arg(QString::number(error.mark.line + 1), QString::number(error.mark.column + 1),
                          QString::fromStdString(error.msg).section(':', 0, 0))};
}

} // namespace

Result<QJsonValue> yamlToJson(const QByteArray& text)
{
    QStringDecoder decoder(QStringConverter::encodingForData(text).value_or(QStringConverter::Utf8));
    QString decoded = decoder(text);
    if (decoder.hasError() || decoded.contains(QChar::Null))
        return Error{"it is not text in UTF-8, or in UTF-16 with a byte order mark"};
    // YAML counts a lone CR as a line break, and yaml-cpp does not.
    decoded.replace("\r\n", "\n").replace('\r', '\n');

    // Of a text with too many tokens only the start is parsed, so that deep nesting is still reported as such.
    const bool isOverLimit = hasTooManyTokens(decoded);
    if (isOverLimit)
        decoded.truncate(16384);
    std::istringstream stream(decoded.toStdString());
    Builder builder;
    try {
        YAML::Parser(stream).HandleNextDocument(builder);
    } catch (const YAML::DeepRecursion&) {
        return Error{tooDeep};
    } catch (const NestingError& error) {
        return errorWithPosition(error);
    } catch (const YAML::Exception& error) {
        return isOverLimit ? Error{tooManyValues} : errorWithPosition(error);
    }
    if (isOverLimit)
        return Error{tooManyValues};
    return builder.document;
}

} // namespace leaseline::kube
