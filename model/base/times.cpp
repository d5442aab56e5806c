#include "model/base/times.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimeZone>

namespace leaseline {

std::optional<WallTime> parseRfc3339(QStringView text)
{
    static const QRegularExpression form(R"(^(\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d)(\.\d+)?([Zz]|[+-]\d\d:\d\d)$)");
    const auto parts = form.match(text.toString());
    if (!parts.hasMatch())
        return std::nullopt;
    const auto whole = QDateTime::fromString((parts.captured(1) + parts.captured(3)).toUpper(), Qt::ISODate);
    if (!whole.isValid())
        return std::nullopt;
    return WallTime(std::chrono::seconds(whole.toSecsSinceEpoch())) + fromSeconds(parts.captured(2).toDouble());
}

QString formatRfc3339(WallTime time)
{
    const auto millis = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
    return QDateTime::fromMSecsSinceEpoch(millis.count(), QTimeZone::utc()).toString("yyyy-MM-ddTHH:mm:ss.zzz") + 'Z';
}

QString nameOfOffset(Duration offset)
{
    const auto minutes = int(offset / 1min);
    return minutes == 0 ? "UTC"
                        : QString::asprintf("UTC%c%02d:%02d", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                                            std::abs(minutes) % 60);
}

std::optional<Duration> parseDuration(QStringView text)
{
    static const QRegularExpression term(R"(\G(\d{1,9}(?:\.\d+)?)(ms|s|m|h))");
    constexpr double longest = 100 * 365 * 86400.0;
    double seconds = 0;
    qsizetype consumed = 0;
    for (const auto& match : term.globalMatch(text.toString())) {
        const auto unit = match.capturedView(2);
        const double scale = unit == u"ms" ? 0.001 : unit == u"s" ? 1 : unit == u"m" ? 60 : 3600;
        seconds += match.capturedView(1).toDouble() * scale;
        consumed = match.capturedEnd();
    }
    if (text.isEmpty() || consumed != text.size() || seconds > longest)
        return std::nullopt;
    return fromSeconds(seconds);
}

} // namespace leaseline
