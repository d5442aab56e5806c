#pragma once

#include <QJsonObject>
#include <QStringList>

namespace leaseline::report {

/// The JSON of a summary in which everything is known, and each list has an item.
QJsonObject fullSummaryJson();

/// What that field can be in the items of the list with that key. Empty if it can hold any text.
QStringList valuesOfField(const QString& list, const QString& field);

} // namespace leaseline::report
