#pragma once

#include <QString>

/// The one place where secrets are taken out of text. A credential is remembered where it is read, and `plainLine` and
/// `plainMessage` (text.h) remove it from whatever a server says afterwards.
///
/// The list belongs to the process and never shrinks, since a server can quote a token that was replaced long ago, or
/// one that was sent to another server. Any thread may call these.
namespace leaseline {

void rememberSecret(const QByteArray& secret);
/// Also remembers the base64 form that basic authentication sends. Without a password, the user name is treated as an
/// API key.
void rememberPassword(const QString& user, const QString& password);
/// For the value of a custom header. That may be an API key, or only a tenant's name that also appears in labels and
/// node names. So it is removed from messages, but from a name only if it does not look like a name itself.
void rememberPossibleSecret(const QByteArray& value);

/// A short password such as `admin` is removed from a message in which it stands as a word. It is left in a name, where
/// a match is a coincidence.
enum class TextKind { Name, Message };

/// Puts `[redacted]` in place of each secret: whole or cut short, and also behind escapes (JSON, URL, HTML) or base64.
QString withoutSecrets(const QString& text, TextKind kind);

} // namespace leaseline
