#pragma once

#include <QByteArray>

#include <optional>
#include <vector>

namespace leaseline {

struct Unescaped {
    QByteArray bytes;
    /// For each byte, and then for the end: where it came from in the escaped text.
    std::vector<qsizetype> origins;
};

/// Undoes one layer of the escapes of JSON, Go, URLs and HTML, in any mixture, in UTF-8 text that need not be valid in
/// any of them. Gives nothing if there is no escape. Decoders in libraries each take one valid format, and do not say
/// where a byte came from, which redaction needs to blank the secret in the original text.
std::optional<Unescaped> unescape(const QByteArray& text);

} // namespace leaseline
