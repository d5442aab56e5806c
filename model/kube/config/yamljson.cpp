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

/// yaml-cpp reads ahead to the end of whatever could be a key, such as a list in brackets, and spends over a hundred
/// bytes on each token before the Builder hears of any. So the punctuation that starts a token is counted first.
bool hasTooManyTokens(QStringView text)
{
    // A value in JSON has two quotes and a separator, which cost four.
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
        spend(mark, found->second.cost);
        add(mark, YAML::NullAnchor, found->second);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override
    {
        const auto text = QString::fromStdString(value);
        const Piece piece{tag == "?" && !expectsKey() ? plainScalar(text) : QJsonValue(text), 1 + text.size() / 128};
        spend(mark, piece.cost);
        add(mark, anchor, piece);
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
    struct Piece {
        QJsonValue value;
        qsizetype cost = 1;
        qsizetype depth = 0;
    };
    struct Container {
        YAML::Mark mark;
        YAML::anchor_t anchor = YAML::NullAnchor;
        bool isMap = false;
        qsizetype spentBefore = 0;
        qsizetype depth = 1;
        QJsonArray items;
        std::map<QString, QJsonValue> fields;
        std::optional<QString> key;
    };

    bool expectsKey() const { return !m_open.empty() && m_open.back().isMap && !m_open.back().key; }

    void spend(const YAML::Mark& mark, qsizetype cost)
    {
        m_spent += cost;
        if (m_spent > limits::kubeconfigValues)
            throw YAML::ParserException(mark, tooManyValues);
    }

    void open(const YAML::Mark& mark, YAML::anchor_t anchor, bool isMap)
    {
        if (std::ssize(m_open) >= limits::nesting)
            throw YAML::ParserException(mark, tooDeep);
        m_open.push_back({mark, anchor, isMap, m_spent});
        spend(mark, 1);
    }

    void close()
    {
        const auto done = std::move(m_open.back());
        m_open.pop_back();
        QJsonObject object;
        for (const auto& [key, value] : done.fields)
            object.insert(key, value);
        add(done.mark, done.anchor,
            {done.isMap ? QJsonValue(object) : QJsonValue(done.items), m_spent - done.spentBefore, done.depth});
    }

    void add(const YAML::Mark& mark, YAML::anchor_t anchor, const Piece& piece)
    {
        if (piece.value.isNull())
            spend(mark, 1);
        if (std::ssize(m_open) + piece.depth > limits::nesting)
            throw YAML::ParserException(mark, tooDeep);
        if (anchor != YAML::NullAnchor)
            m_anchors[anchor] = piece;
        if (m_open.empty()) {
            document = piece.value;
            return;
        }
        auto& parent = m_open.back();
        parent.depth = std::max(parent.depth, piece.depth + 1);
        if (!parent.isMap)
            parent.items.append(piece.value);
        else if (!parent.key)
            parent.key = piece.value.toString();
        else
            set(parent, *std::exchange(parent.key, std::nullopt), piece.value);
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
    std::map<YAML::anchor_t, Piece> m_anchors;
    qsizetype m_spent = 0;
};

} // namespace

Result<QJsonValue> yamlToJson(const QByteArray& text)
{
    QStringDecoder decoder(QStringConverter::encodingForData(text).value_or(QStringConverter::Utf8));
    QString decoded = decoder(text);
    if (decoder.hasError() || decoded.contains(QChar::Null))
        return Error{"it is not text in UTF-8, or in UTF-16 with a byte order mark"};
    // YAML counts a lone CR as a line break, and yaml-cpp does not.
    decoded.replace("\r\n", "\n").replace('\r', '\n');

    // The start of a text that is too much is still parsed, in case its nesting is the better reason.
    const bool isTooMuch = hasTooManyTokens(decoded);
    if (isTooMuch)
        decoded.truncate(16384);
    std::istringstream stream(decoded.toStdString());
    Builder builder;
    try {
        YAML::Parser(stream).HandleNextDocument(builder);
    } catch (const YAML::DeepRecursion&) {
        return Error{tooDeep};
    } catch (const YAML::Exception& error) {
        if (isTooMuch && error.msg != tooDeep)
            return Error{tooManyValues};
        // What follows a colon in yaml-cpp's messages is a piece of the input.
        return Error{QString("line %1, column %2: %3")
                         .arg(QString::number(error.mark.line + 1), QString::number(error.mark.column + 1),
                              QString::fromStdString(error.msg).section(':', 0, 0))};
    }
    if (isTooMuch)
        return Error{tooManyValues};
    return builder.document;
}

} // namespace leaseline::kube
