#pragma once

#include "model/base/times.h"

#include <QStringList>

namespace leaseline {

/// One line with no control or direction characters, so that foreign text can't steer a terminal or a label.
QString plainLine(QStringView text, qsizetype longest = 400);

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
