#pragma once

#include "model/timeline/timeline.h"

#include <QJsonObject>

namespace leaseline::test {

/// What `summary --json` would print, of the whole run unless a range is given.
QJsonObject summaryOf(const Timeline& timeline, std::optional<Span> range = {});

/// What `summary --require` would say: `PASS  …` or `FAIL  …`, with its grounds.
QString verdictOn(const QString& requirement, const Timeline& timeline, std::optional<Span> range = {});
bool holds(const QString& requirement, const Timeline& timeline, std::optional<Span> range = {});

/// NaN for anything but a number, so that a null passes no comparison.
double numberIn(const QJsonValue& value);

/// The items of a JSON list in which each given key has the given value.
QList<QJsonObject> matching(const QJsonValue& list, const QJsonObject& wanted = {});

/// Its charts name the fonts of the program that drew them.
QString withoutCharts(QString html);
QString toText(const QJsonValue& value);

/// The test fails if it is no time.
WallTime timeOf(const QJsonValue& text);

} // namespace leaseline::test
