#include "model/kube/config/identity.h"

#include "model/base/secrets.h"
#include "model/kube/config/pem.h"
#include "model/kube/limits.h"

#include <QDir>
#include <QRegularExpression>

namespace leaseline::kube {

namespace {

/// A token or key that was pasted in place of a path can look like one, slashes included. So the value counts as a
/// path only if it has a known extension or starts in a folder that exists.
bool isSurelyPath(const ConfigEntry& entry, const QString& field)
{
    static const QRegularExpression extension(R"(\.(crt|cer|cert|key|pem|txt|token|jwt)$)");
    const auto given = QDir::fromNativeSeparators(entry.text(field));
    const auto folder = given.left(std::max<qsizetype>(0, given.indexOf('/', 2)));
    return given.contains(extension) || given.startsWith("./") || given.startsWith("~/")
           || (!folder.isEmpty() && QFileInfo(entry.resolve(folder)).isDir());
}

/// People paste a secret where its path belongs, so the message quotes the value only if it is surely a path.
Error unreadable(const ConfigEntry& entry, const QString& field, const Error& cause)
{
    if (looksLikeContent(entry.text(field)))
        return entry.error(field, Error::advising("must be a path, and looks like the content itself",
                                                  "Use the field for inline data."));
    const auto name = isSurelyPath(entry, field) ? entry.path(field) : "that file";
    return entry.error(field, Error::advising(QString("can't read %1: %2").arg(name, cause.message),
                                              "Correct the path; a relative one starts from the kubeconfig's folder."));
}

Result<QByteArray> readAuthorization(const ConfigEntry& user)
{
    QString field = "token";
    QString token = user.text(field);
    if (!user.text("tokenFile").isEmpty()) {
        // The file wins whenever it can be read.
        const auto content = readBounded(user.path("tokenFile"), limits::credentialBytes);
        if (content && !content->trimmed().isEmpty()) {
            field = "tokenFile";
            token = QString::fromUtf8(*content);
        } else if (token.isEmpty()) {
            return unreadable(user, "tokenFile", content ? Error{"it is empty"} : content.error());
        }
    }
    if (const auto idToken = user.fields["auth-provider"]["config"]["id-token"].toString(); token.isEmpty()) {
        field = "auth-provider.config.id-token";
        token = idToken;
    }
    if (!token.isEmpty()) {
        auto header = bearer(token);
        return header ? header : user.error(field, header.error());
    }
    if (user.text("username").isEmpty() && user.text("password").isEmpty())
        return QByteArray();
    rememberPassword(user.text("username"), user.text("password"));
    return QByteArray("Basic " + (user.text("username") + ':' + user.text("password")).toUtf8().toBase64());
}

} // namespace

Result<QByteArray> bearer(const QString& token)
{
    const auto bytes = token.trimmed().toUtf8();
    if (std::ranges::any_of(bytes, [](char byte) { return uchar(byte) < ' ' || byte == '\x7f'; }))
        return Error::advising("holds a line break or a control character", "A token is one line.");
    rememberSecret(bytes);
    return QByteArray("Bearer " + bytes);
}

Result<FileOrData> readFileOrData(const ConfigEntry& entry, const QString& field)
{
    const QString inlineField = field + "-data";
    const auto data = entry.text(inlineField);
    if (entry.text(field).isEmpty())
        return data.isEmpty() ? FileOrData() : FileOrData{inlineField, QByteArray::fromBase64(data.toLatin1())};
    if (!data.isEmpty())
        return entry.error(field, Error::advising("is given beside " + inlineField, "Keep one of the two."));
    const auto content = readBounded(entry.path(field), limits::credentialBytes);
    if (!content)
        return unreadable(entry, field, content.error());
    return FileOrData{field, *content};
}

Result<Identity> readIdentity(const ConfigEntry& user)
{
    const auto authorization = readAuthorization(user);
    if (!authorization)
        return authorization.error();
    const auto certificate = readFileOrData(user, "client-certificate");
    if (!certificate)
        return certificate.error();
    if (certificate->field.isEmpty())
        return Identity{*authorization};

    const auto chain = readCertificates(certificate->bytes);
    if (!chain)
        return user.error(certificate->field, chain.error());
    const auto keyText = readFileOrData(user, "client-key");
    if (!keyText)
        return keyText.error();
    if (keyText->field.isEmpty())
        return user.error("client-key",
                          Error::advising("is missing", "A client certificate needs client-key or client-key-data."));
    const auto key = readPrivateKey(keyText->bytes, chain->first());
    if (!key)
        return user.error(keyText->field, key.error());
    return Identity{*authorization, *chain, *key};
}

} // namespace leaseline::kube
