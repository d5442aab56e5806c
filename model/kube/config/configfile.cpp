#include "model/kube/config/configfile.h"

#include "model/base/text.h"
#include "model/kube/config/yamljson.h"
#include "model/kube/limits.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace leaseline::kube {

namespace {

/// The type of each field, by example. "base64" is a string in that form, and "*" stands for any key.
const char* const schemaText = R"({
  "apiVersion": "", "kind": "", "current-context": "", "preferences": {"colors": true},
  "clusters": [{"name": "", "cluster": {
    "server": "", "tls-server-name": "", "insecure-skip-tls-verify": true, "certificate-authority": "",
    "certificate-authority-data": "base64", "proxy-url": "", "disable-compression": true,
    "extensions": [{"name": ""}]}}],
  "contexts": [{"name": "", "context": {"cluster": "", "user": "", "namespace": ""}}],
  "users": [{"name": "", "user": {
    "client-certificate": "", "client-certificate-data": "base64", "client-key": "", "client-key-data": "base64",
    "token": "", "tokenFile": "", "username": "", "password": "",
    "as": "", "as-uid": "", "as-groups": [""], "as-user-extra": {"*": [""]},
    "auth-provider": {"name": "", "config": {"*": ""}},
    "exec": {"command": "", "args": [""], "env": [{"name": "", "value": ""}], "apiVersion": "",
             "installHint": "", "provideClusterInfo": true, "interactiveMode": ""}}}]
})";

QString typeName(const QJsonValue& value)
{
    switch (value.type()) {
    case QJsonValue::Bool: return "true or false";
    case QJsonValue::Double: return "a number";
    case QJsonValue::Array: return "a list";
    case QJsonValue::Object: return "a mapping";
    default: return "text";
    }
}

bool isBase64(QString text)
{
    text.remove('\r').remove('\n');
    return text.size() % 4 == 0
           && QByteArray::fromBase64Encoding(text.toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
}

/// Gives the first field whose type kubectl would refuse, and why.
std::optional<QString> findMismatch(const QJsonValue& value, const QJsonValue& schema, const QString& field)
{
    if (value.isNull() || schema.isUndefined())
        return std::nullopt;
    if (value.type() != schema.type()) {
        const bool needsQuotes = schema.isString() && (value.isBool() || value.isDouble());
        return QString("%1: must be %2, not %3.%4")
            .arg(field.isEmpty() ? "the top level" : field, typeName(schema), typeName(value),
                 needsQuotes ? " Put it in quotes." : "");
    }
    if (schema.toString() == "base64" && !isBase64(value.toString()))
        return field + ": is not base64. Encode the whole PEM text, with no spaces.";

    const auto items = value.toArray();
    for (qsizetype index = 0; index < items.size(); ++index) {
        if (auto found = findMismatch(items.at(index), schema[0], field + QString("[%1]").arg(index)))
            return found;
    }
    const auto fields = value.toObject();
    for (auto child = fields.begin(); child != fields.end(); ++child) {
        const auto expected = schema["*"].isUndefined() ? schema[child.key()] : schema["*"];
        const auto name = plainLine(child.key(), 60);
        if (auto found = findMismatch(child.value(), expected, field.isEmpty() ? name : field + '.' + name))
            return found;
    }
    return std::nullopt;
}

Result<QMap<QString, ConfigEntry>> entriesOf(const QJsonValue& root, const QString& kind, const QString& path)
{
    QMap<QString, ConfigEntry> entries;
    for (const auto& item : root[kind + 's'].toArray()) {
        const auto name = item.toObject().value("name").toString();
        const auto title = QString("%1 \"%2\"").arg(kind, plainLine(name, 120));
        if (entries.contains(name))
            return Error{QString("%1: %2s: %3 is defined twice. Remove or rename one.").arg(path, kind, title)};
        entries.insert(name, {path, title, item.toObject().value(kind).toObject()});
    }
    return entries;
}

} // namespace

QString ConfigEntry::resolve(const QString& path) const
{
    return path.isEmpty() ? path : QDir::cleanPath(QFileInfo(file).absoluteDir().absoluteFilePath(path));
}

Error ConfigEntry::error(const QString& field, const QString& cause) const
{
    return error(field, Error{cause});
}

Error ConfigEntry::error(const QString& field, const Error& cause) const
{
    return cause.prefixed(QString("%1: %2: %3: ").arg(file, title, field));
}

Result<ConfigFile> ConfigFile::read(const QString& path)
{
    const auto text = readBounded(path, limits::kubeconfigBytes);
    if (!text)
        return Error{QString("%1: %2. Check the path of the kubeconfig.").arg(path, text.error().message)};
    return parse(*text, path);
}

Result<ConfigFile> ConfigFile::parse(const QByteArray& text, const QString& path)
{
    const auto root = yamlToJson(text);
    if (!root)
        return Error{QString("%1: not valid as a kubeconfig: %2. Mend the file.").arg(path, root.error().message)};
    static const QJsonValue schema = QJsonDocument::fromJson(schemaText).object();
    if (const auto mismatch = findMismatch(*root, schema, {}))
        return Error{path + ": " + *mismatch};
    for (const auto& [field, expected] : {std::pair("apiVersion", "v1"), std::pair("kind", "Config")}) {
        const auto given = root->toObject().value(field).toString();
        if (!given.isEmpty() && given != expected)
            return Error{QString("%1: %2: must be %3. Is this file a kubeconfig?").arg(path, field, expected)};
    }

    ConfigFile config{root->toObject().value("current-context").toString(), path};
    for (const auto& [kind, entries] : {std::pair("cluster", &config.clusters), std::pair("user", &config.users),
                                        std::pair("context", &config.contexts)}) {
        auto found = entriesOf(*root, kind, path);
        if (!found)
            return found.error();
        *entries = std::move(*found);
    }
    return config;
}

void ConfigFile::mergeFrom(const ConfigFile& later)
{
    if (currentContext.isEmpty()) {
        currentContext = later.currentContext;
        currentContextFile = later.currentContextFile;
    }
    for (const auto entries : {&ConfigFile::clusters, &ConfigFile::users, &ConfigFile::contexts}) {
        auto merged = later.*entries;
        merged.insert(this->*entries);
        this->*entries = merged;
    }
}

bool looksLikeContent(const QString& path)
{
    // In base64, "---" starts with LS0t, a JSON object with eyJ or ewo, and "apiVersion" with YXBpVmVyc2lv.
    static const QRegularExpression content(
        R"(\n|-----|apiVersion"?:|^\s*(\{|LS0t|eyJ|ewo|YXBpVmVyc2lv)|[^/\\:;]{256}|^[A-Za-z0-9+/=]{256})");
    return path.contains(content);
}

Result<QByteArray> readBounded(const QString& path, qsizetype limit)
{
    QFile file(path);
    if (QFileInfo(path).isDir())
        return Error{"it is a folder"};
    if (!file.open(QIODevice::ReadOnly))
        return Error{file.errorString().toLower()};
    QByteArray content;
    for (QByteArray piece; !(piece = file.read(65536)).isEmpty();) {
        content += piece;
        if (content.size() > limit)
            return Error{"it is larger than the limit of " + formatBytes(double(limit))};
    }
    return content;
}

} // namespace leaseline::kube
