#pragma once

#include "model/analysis/timeline.h"

#include <QJsonObject>

namespace leaseline::test {

/// What `summary --json` would print, of the whole run unless a range is given.
QJsonObject summaryOf(const analysis::Timeline& timeline, std::optional<Span> range = {});

/// The items of a JSON list in which each given key has the given value.
QList<QJsonObject> matching(const QJsonValue& list, const QJsonObject& wanted = {});

QString toText(const QJsonValue& value);

/// The test fails if it is no time.
WallTime timeOf(const QJsonValue& text);

} // namespace leaseline::test
