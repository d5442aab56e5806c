#include "model/kube/config/kuberc.h"

#include "model/base/text.h"
#include "model/kube/config/configfile.h"
#include "model/kube/config/yamljson.h"
#include "model/kube/limits.h"

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QStringDecoder>

namespace leaseline::kube {

namespace {

const char* const policyField = "credentialPluginPolicy";
const char* const allowlistField = "credentialPluginAllowlist";

/// As in kubectl, the first document that is a Preference counts, so that one file can serve several releases.
Result<QJsonObject> preferenceIn(const QString& text)
{
    static const QRegularExpression separator("^---.*$", QRegularExpression::MultilineOption);
    static const QRegularExpression version(R"(^kubectl\.config\.k8s\.io/v1(alpha|beta)1$)");
    constexpr qsizetype mostDocuments = 100;
    const auto documents = text.split(separator, Qt::SkipEmptyParts);
    if (documents.size() > mostDocuments)
        return Error{QString("it holds more than the limit of %1 documents").arg(mostDocuments)};
    std::optional<Error> problem;
    for (const auto& document : documents) {
        const auto root = yamlToJson(document.toUtf8());
        const auto fields = root ? root->toObject() : QJsonObject();
        if (fields["kind"] == "Preference" && fields["apiVersion"].toString().contains(version))
            return fields;
        if (!root)
            problem = root.error();
        else if (!root->isNull() && !problem)
            problem = Error{"it holds no Preference of kubectl.config.k8s.io/v1beta1"};
    }
    return problem ? Result<QJsonObject>(*problem) : QJsonObject();
}

Result<QStringList> allowedPlugins(const QJsonValue& allowlist)
{
    QStringList plugins;
    for (const auto& item : allowlist.toArray()) {
        // kubectl 1.35 calls it `name`, and later releases `command`.
        const auto name = item.toObject().value("name").toString();
        const auto command = item.toObject().value("command").toString(name);
        if (command.isEmpty() || (!name.isEmpty() && name != command))
            return Error{"each entry must name one command"};
        if (QDir::cleanPath(command) != QDir::fromNativeSeparators(command))
            return Error{QString("write %1 as %2").arg(plainLine(command), plainLine(QDir::cleanPath(command)))};
        plugins << QDir::fromNativeSeparators(command);
    }
    if (plugins.isEmpty())
        return Error{"must list at least one plugin"};
    return plugins;
}

/// A name stands for the program that PATH gives. Links are not followed, and there are no patterns.
bool isSameProgram(const QString& allowed, const QString& program)
{
    const auto pathOf = [](const QString& command) {
        return command.contains('/') ? command : QStandardPaths::findExecutable(command);
    };
    return allowed == program || (!pathOf(program).isEmpty() && pathOf(allowed) == pathOf(program));
}

/// If the preferences forbid the plugin or are invalid: which field is the reason, and what to do.
std::optional<QString> objectionOf(const QJsonObject& preference, const QString& program)
{
    const auto policy = preference[policyField];
    const auto allowlist = preference[allowlistField];
    const auto isUnset = [](const QJsonValue& value) { return value.isNull() || value.isUndefined(); };
    if (policy == "Allowlist") {
        const auto plugins = allowedPlugins(allowlist);
        if (!plugins)
            return QString("%1: %2.").arg(allowlistField, plugins.error().message);
        if (std::ranges::any_of(*plugins, [&](const QString& each) { return isSameProgram(each, program); }))
            return std::nullopt;
        return QString("%1 is Allowlist, and %2 lacks it. If you trust the plugin, add it there.")
            .arg(policyField, allowlistField);
    }
    if (!isUnset(policy) && policy != "" && policy != "AllowAll" && policy != "DenyAll")
        return QString("%1: must be AllowAll, DenyAll or Allowlist.").arg(policyField);
    if (!isUnset(allowlist))
        return QString("%1: needs %2: Allowlist.").arg(allowlistField, policyField);
    if (policy == "DenyAll")
        return QString("%1 is DenyAll. Change that, or use a context that needs no plugin.").arg(policyField);
    return std::nullopt;
}

} // namespace

std::optional<Error> findPluginBan(const QString& program, const QProcessEnvironment& environment)
{
    const auto named = environment.value("KUBERC");
    if (named == "off" || environment.value("KUBECTL_KUBERC").toLower() == "false")
        return std::nullopt;
    const auto path =
        named.isEmpty() ? QDir(environment.value("HOME", QDir::homePath())).filePath(".kube/kuberc") : named;
    if (named.isEmpty() && !QFileInfo::exists(path))
        return std::nullopt;
    const auto ban = [&](const QString& reason) {
        return Error{QString("the credential plugin %1 may not run, because of %2: %3")
                         .arg(plainLine(program), looksLikeContent(named) ? "KUBERC" : path, reason)};
    };

    const auto bytes = readBounded(path, limits::kubercBytes);
    if (!bytes)
        return ban(QString("it can't be read: %1. Mend that, or set KUBERC=off.").arg(bytes.error().message));
    const QString text =
        QStringDecoder(QStringConverter::encodingForData(*bytes).value_or(QStringConverter::Utf8))(*bytes);
    const auto preference = preferenceIn(text);
    if (!preference) {
        // kubectl ignores an invalid file at the default path, with a warning. We ignore it only if it does not mention
        // credential plugins, since it might otherwise be meant to forbid this one.
        if (named.isEmpty() && !text.contains("credentialPlugin"))
            return std::nullopt;
        return ban(preference.error().message + ". Mend the file.");
    }
    const auto objection = objectionOf(*preference, program);
    return objection ? std::optional(ban(*objection)) : std::nullopt;
}

} // namespace leaseline::kube
