#include "model/base/secrets.h"

#include "model/base/unescape.h"

#include <QRegularExpression>
#include <QSet>
#include <QtEndian>

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace leaseline {

namespace {

/// Secrets are looked up by blocks of this many bytes, so the cost of a search does not depend on how many there are.
constexpr qsizetype blockBytes = 8;
/// No word of this length turns up by chance.
constexpr qsizetype longSecretBytes = 16;
/// Each gateway on the way may escape the text once more.
constexpr int mostEscapings = 3;

struct ByteRange {
    qsizetype from = 0;
    qsizetype to = 0;
};
using ByteRanges = std::vector<ByteRange>;

bool isSmallLetter(char byte)
{
    return byte >= 'a' && byte <= 'z';
}

bool isCapital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

bool isLetterOrDigit(char byte)
{
    return isSmallLetter(byte) || isCapital(byte) || (byte >= '0' && byte <= '9');
}

/// Whether the text looks like the name of an object, a label or a reason: `kube-system/cp-1`, `NodeNotReady`.
bool looksLikeName(QByteArrayView text)
{
    const auto isOfName = [](char byte) {
        return (isLetterOrDigit(byte) && !isCapital(byte)) || QByteArrayView("-._:/ ").contains(byte);
    };
    return std::ranges::all_of(text, isOfName)
           || std::ranges::all_of(text, [](char byte) { return isSmallLetter(byte) || isCapital(byte); });
}

/// `admin` is a word of `user=admin.`, and not of `kubernetes-admin`.
bool isWholeWord(QByteArrayView text, ByteRange range)
{
    const auto at = [&](qsizetype place) { return place >= 0 && place < text.size() ? text[place] : ' '; };
    const auto goesOn = [&](qsizetype place, qsizetype step) {
        return isLetterOrDigit(at(place))
               || (QByteArrayView("-._").contains(at(place)) && isLetterOrDigit(at(place + step)));
    };
    return !goesOn(range.from - 1, -1) && !goesOn(range.to, 1);
}

struct Secret {
    QByteArray bytes;
    bool isCertain = true;

    /// `range` is a part of the text that equals a part of the secret. Returns whether that is unlikely to be chance.
    bool isQuotedBy(QByteArrayView text, ByteRange range, TextKind kind) const
    {
        const auto part = text.sliced(range.from, range.to - range.from);
        const bool isWhole = part.size() == bytes.size();
        const bool isLong = bytes.size() >= longSecretBytes;
        if (part.size() >= blockBytes && !looksLikeName(part))
            return isWhole || kind == TextKind::Message || part.size() >= longSecretBytes;
        if (kind == TextKind::Message)
            return isLong ? part.size() >= 12 : isWhole && isWholeWord(text, range);
        return isCertain && isLong && (part.size() >= 2 * longSecretBytes || (isWhole && isWholeWord(text, range)));
    }
};

class SecretIndex {
public:
    void add(const Secret& secret)
    {
        const std::unique_lock lock(m_mutex);
        auto& known = secret.isCertain ? m_certain : m_possible;
        if (secret.bytes.isEmpty() || known.contains(secret.bytes))
            return;
        known.insert(secret.bytes);
        const auto size = secret.bytes.size();
        if (size < blockBytes) {
            m_short.push_back(secret);
            return;
        }
        QSet<quint64> blocks;
        for (qsizetype next = 0; next < size; next += blockBytes) {
            const auto offset = std::min(next, size - blockBytes);
            if (const auto block = blockAt(secret.bytes, offset); !blocks.contains(block)) {
                blocks.insert(block);
                m_blocks.emplace(block, BlockOrigin{m_long.size(), offset});
            }
        }
        m_long.push_back(secret);
    }

    ByteRanges find(QByteArrayView text, TextKind kind) const
    {
        const std::shared_lock lock(m_mutex);
        ByteRanges found;
        for (qsizetype at = 0; at + blockBytes <= text.size() && !m_blocks.empty(); ++at) {
            const auto [first, last] = m_blocks.equal_range(blockAt(text, at));
            for (auto block = first; block != last; ++block) {
                const auto& secret = m_long[block->second.secret];
                const auto range = commonRange(text, at, secret.bytes, block->second.offset);
                if (secret.isQuotedBy(text, range, kind)) {
                    found.push_back(range);
                    at = range.to - blockBytes;
                    break;
                }
            }
        }
        if (kind == TextKind::Message)
            findShort(text, found);
        return found;
    }

private:
    struct BlockOrigin {
        size_t secret = 0;
        qsizetype offset = 0;
    };

    static quint64 blockAt(QByteArrayView bytes, qsizetype offset)
    {
        return qFromUnaligned<quint64>(bytes.data() + offset);
    }

    /// Extends a match at `at` in the text and `offset` in the secret to both sides, as far as the two agree.
    static ByteRange commonRange(QByteArrayView text, qsizetype at, QByteArrayView secret, qsizetype offset)
    {
        const auto before =
            std::mismatch(text.rend() - at, text.rend(), secret.rend() - offset, secret.rend()).first.base();
        const auto after = std::mismatch(text.begin() + at, text.end(), secret.begin() + offset, secret.end()).first;
        return {before - text.begin(), after - text.begin()};
    }

    void findShort(QByteArrayView text, ByteRanges& found) const
    {
        for (const auto& secret : m_short) {
            for (auto at = text.indexOf(secret.bytes); at >= 0; at = text.indexOf(secret.bytes, at + 1)) {
                if (const ByteRange range{at, at + secret.bytes.size()}; isWholeWord(text, range))
                    found.push_back(range);
            }
        }
    }

    mutable std::shared_mutex m_mutex;
    QSet<QByteArray> m_certain;
    QSet<QByteArray> m_possible;
    std::vector<Secret> m_short;
    std::vector<Secret> m_long;
    std::unordered_multimap<quint64, BlockOrigin> m_blocks;
};

SecretIndex& secretIndex()
{
    static SecretIndex index;
    return index;
}

/// Base64 works in groups of four characters. The encoded text may start anywhere in this run of base64 characters, so
/// all four alignments are tried.
bool encodesSecret(QByteArrayView run)
{
    if (run.size() < blockBytes || std::ranges::none_of(run, isCapital) || std::ranges::none_of(run, isSmallLetter))
        return false;
    const auto standard = run.toByteArray().replace('-', '+').replace('_', '/');
    return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int alignment) {
        const auto decoded = QByteArray::fromBase64(standard.sliced(alignment));
        // Any word decodes to a few bytes of noise, which a very short password would match.
        const bool isText = std::ranges::all_of(decoded, [](char byte) { return byte >= ' ' && byte <= '~'; });
        return std::ranges::any_of(secretIndex().find(decoded, TextKind::Message),
                                   [&](ByteRange range) { return isText || range.to - range.from > 4; });
    });
}

void findBase64(QByteArrayView text, ByteRanges& found)
{
    const auto isBase64 = [](char byte) {
        return isLetterOrDigit(byte) || byte == '+' || byte == '/' || byte == '-' || byte == '_';
    };
    for (const auto* from = text.begin(); (from = std::find_if(from, text.end(), isBase64)) != text.end();) {
        const auto* end = std::find_if_not(from, text.end(), isBase64);
        const auto* padded = std::find_if(end, text.end(), [](char byte) { return byte != '='; });
        if (encodesSecret({from, end}))
            found.push_back({from - text.begin(), padded - text.begin()});
        from = end;
    }
}

/// Tokens that were never ours, such as the one that a gateway adds, are known by their form.
void findTokens(const QByteArray& text, ByteRanges& found)
{
    static const QRegularExpression token(
        R"((?i:\bbearer) \K(?=[\w.~+/-]*\d)[\w.~+/-]{16,}=*|\beyJ[\w-]{8,}\.eyJ[\w.-]+)");
    if (!text.contains("eyJ") && !text.contains("earer "))
        return;
    for (const auto& match : token.globalMatch(QString::fromLatin1(text)))
        found.push_back({match.capturedStart(), match.capturedEnd()});
}

ByteRanges findSecrets(const QByteArray& text, TextKind kind, int escapings = 0)
{
    auto found = secretIndex().find(text, kind);
    findBase64(text, found);
    findTokens(text, found);
    if (const auto plain = escapings < mostEscapings ? unescape(text) : std::nullopt) {
        for (const auto range : findSecrets(plain->bytes, kind, escapings + 1))
            found.push_back({plain->origins[size_t(range.from)], plain->origins[size_t(range.to)]});
    }
    return found;
}

} // namespace

void rememberSecret(const QByteArray& secret)
{
    secretIndex().add({secret});
    // An HTML form encodes a space as a plus sign.
    if (secret.contains(' '))
        secretIndex().add({QByteArray(secret).replace(' ', '+')});
}

void rememberPassword(const QString& user, const QString& password)
{
    if (user.isEmpty() && password.isEmpty())
        return;
    rememberSecret(QString(user + ':' + password).toUtf8().toBase64());
    password.isEmpty() ? rememberPossibleSecret(user.toUtf8()) : rememberSecret(password.toUtf8());
}

void rememberPossibleSecret(const QByteArray& value)
{
    secretIndex().add({value, false});
}

QString withoutSecrets(const QString& text, TextKind kind)
{
    if (kind == TextKind::Name && text.size() < blockBytes)
        return text;
    const auto bytes = text.toUtf8();
    auto found = findSecrets(bytes, kind);
    if (found.empty())
        return text;

    std::ranges::sort(found, {}, &ByteRange::from);
    QByteArray clean;
    qsizetype done = 0;
    for (const auto range : found) {
        if (range.from > done || clean.isEmpty())
            clean += bytes.sliced(done, range.from - done) + "[redacted]";
        done = std::max(done, range.to);
    }
    return QString::fromUtf8(clean + bytes.sliced(done));
}

} // namespace leaseline
