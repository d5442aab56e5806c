#include "model/base/unescape.h"

#include <QHash>
#include <QRegularExpression>

#include <algorithm>

namespace leaseline {

namespace {

QByteArray meaningOfEscape(const QRegularExpressionMatch& escape)
{
    static const QHash<QString, QByteArray> named{{"amp", "&"},  {"lt", "<"}, {"gt", ">"}, {"quot", "\""},
                                                  {"apos", "'"}, {"n", "\n"}, {"r", "\r"}, {"t", "\t"}};
    if (escape.hasCaptured(u"byte"))
        return QByteArray::fromHex(escape.captured(u"byte").toLatin1());
    if (escape.hasCaptured(u"units")) {
        QString text;
        for (const auto& unit : escape.captured(u"units").split("\\u", Qt::SkipEmptyParts))
            text += QChar(unit.toUShort(nullptr, 16));
        return text.toUtf8();
    }
    if (escape.hasCaptured(u"number")) {
        const auto number = escape.captured(u"number");
        const char32_t code = number.front().isDigit() ? number.toUInt() : number.sliced(1).toUInt(nullptr, 16);
        return QString::fromUcs4(&code, 1).toUtf8();
    }
    const auto name = escape.captured(escape.hasCaptured(u"entity") ? u"entity" : u"character");
    return named.value(name, name.toLatin1());
}

} // namespace

std::optional<Unescaped> unescape(const QByteArray& text)
{
    if (std::ranges::none_of(text, [](char byte) { return byte == '\\' || byte == '%' || byte == '&'; }))
        return std::nullopt;
    static const QRegularExpression form(R"((?:%|\\x)(?<byte>[[:xdigit:]]{2}))"
                                         R"(|(?<units>(?:\\u[dD][89abAB][[:xdigit:]]{2})?\\u[[:xdigit:]]{4}))"
                                         R"(|&#(?<number>\d{1,6}|[xX][[:xdigit:]]{1,5});)"
                                         R"(|&(?<entity>amp|lt|gt|quot|apos);)"
                                         R"(|\\(?<character>[nrt[:punct:]]))");
    Unescaped plain;
    qsizetype done = 0;
    const auto copyUpTo = [&](qsizetype end) {
        for (; done < end; ++done) {
            plain.bytes += text[done];
            plain.origins.push_back(done);
        }
    };
    // Read as Latin-1, each byte is one character, so a match's position is a byte offset.
    for (const auto& escape : form.globalMatch(QString::fromLatin1(text))) {
        copyUpTo(escape.capturedStart());
        plain.bytes += meaningOfEscape(escape);
        plain.origins.resize(size_t(plain.bytes.size()), done);
        done = escape.capturedEnd();
    }
    if (done == 0)
        return std::nullopt;
    copyUpTo(text.size());
    plain.origins.push_back(text.size());
    return plain;
}

} // namespace leaseline
