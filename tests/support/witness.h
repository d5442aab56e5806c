#pragma once

#include <QJsonObject>
#include <QStringList>

namespace leaseline::test {

/// The sum of a metric's series in a `/metrics` body, over those that have each of these labels, written as there. It
/// shares no code with the product's parser.
double counterIn(const QString& body, const QString& name, const QStringList& labels = {});

/// The values in one column of a recording's CSV, without the empty cells. The name is the header's, without its unit.
class CsvColumns {
public:
    explicit CsvColumns(const QString& recording);

    std::vector<double> values(const QString& name) const;
    /// -1 without any value.
    double highest(const QString& name) const;

private:
    QList<QStringList> m_rows;
};

} // namespace leaseline::test
