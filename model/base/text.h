#pragma once

#include "model/base/times.h"

#include <QStringList>

namespace leaseline {

/// All text from outside passes here: it becomes one line with no secret (see secrets.h), and with no control or
/// direction characters that could steer a terminal or a label.
QString plainLine(QStringView text, qsizetype longest = 400);
/// Like `plainLine`, for a server's message rather than a name. It also removes a short password, such as `admin`.
QString plainMessage(QStringView text, qsizetype longest = 400);

/// Spells control and direction characters as in JSON, `\u001b`, except those in `kept`. It is for text that must stay
/// whole, such as a message that names a file.
QString printable(QStringView text, QStringView kept = {});

/// `4.1 ms`, `17.3 s`, `2 min 5 s`.
QString formatSeconds(double seconds);
QString formatDuration(Duration duration);

/// `6,600`; below 100, a fraction keeps one decimal.
QString formatNumber(double value);

QString formatBytes(double bytes);

/// `1 standby`, `2 standbys`.
QString counted(qint64 count, const QString& noun);

/// `a, b, c and 4 more`.
QString listSome(const QStringList& names, qsizetype most = 3);

} // namespace leaseline
