#include "tests/support/witness.h"

#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace leaseline::test {

double counterIn(const QString& body, const QString& name, const QStringList& labels)
{
    double sum = 0;
    for (const auto& line : QStringView(body).split('\n')) {
        const bool isNamed = line.startsWith(name + '{') || line.startsWith(name + ' ');
        const auto has = [&](const QString& label) { return line.contains('{' + label) || line.contains(',' + label); };
        if (isNamed && std::ranges::all_of(labels, has))
            sum += line.sliced(line.lastIndexOf(' ')).toDouble();
    }
    return sum;
}

CsvColumns::CsvColumns(const QString& recording)
{
    const QString path = recording + ".csv";
    QCOMPARE(Leaseline({"export", recording, "--output", path}).wait(), 0);
    // Only the last cells of a row, which hold text, can have commas.
    for (const auto& line : QString::fromUtf8(readFile(path)).split('\n', Qt::SkipEmptyParts))
        m_rows << line.split(',');
}

std::vector<double> CsvColumns::values(const QString& name) const
{
    const auto column = m_rows.value(0).indexOf(QRegularExpression(QRegularExpression::escape(name) + R"( \(.*\))"));
    std::vector<double> all;
    for (qsizetype row = 1; column >= 0 && row < m_rows.size(); ++row) {
        if (const auto& cell = m_rows[row][column]; !cell.isEmpty())
            all.push_back(cell.toDouble());
    }
    return all;
}

double CsvColumns::highest(const QString& name) const
{
    const auto all = values(name);
    return all.empty() ? -1 : std::ranges::max(all);
}

} // namespace leaseline::test
