#include "model/collect/store/scrapes/namesinuse.h"

#include <QSet>

namespace leaseline::prometheus {

namespace {

QString textOf(std::string_view name)
{
    return QString::fromLatin1(QByteArrayView(name));
}

/// The series that shows whether a store has a metric under this name. Stores often drop a histogram's buckets and
/// keep its count.
QString tellingSeriesOf(const catalog::Metric& row, std::string_view name)
{
    return textOf(name) + (row.type != catalog::MetricType::Histogram ? "" : row.keepsBuckets ? "_bucket" : "_count");
}

} // namespace

Selection NamesInUse::probe() const
{
    Selection selection{{}, R"(,le=~"[+]Inf|")"};
    for (const auto* row : m_series->rows()) {
        if (row->names.size() < 2)
            continue;
        // A native histogram has the name without a suffix.
        for (const auto name : row->names)
            selection.names << textOf(name) << tellingSeriesOf(*row, name);
    }
    selection.names.removeDuplicates();
    return selection;
}

void NamesInUse::learn(const std::vector<const TimeSeries*>& series)
{
    QSet<QString> present;
    for (const auto* each : series)
        present << each->name();
    m_inUse.clear();
    for (const auto* row : m_series->rows()) {
        const auto name = std::ranges::find_if(
            row->names, [&](std::string_view each) { return present.contains(tellingSeriesOf(*row, each)); });
        if (name != row->names.end())
            m_inUse[row] = *name;
    }
}

QStringList NamesInUse::toAskFor() const
{
    QStringList names;
    for (const auto* row : m_series->rows()) {
        auto used = *row;
        if (const auto known = m_inUse.find(row); known != m_inUse.end())
            used.names = {known->second};
        std::ranges::transform(used.names, std::back_inserter(names), textOf);
        std::ranges::copy(used.seriesNames(), std::back_inserter(names));
    }
    names.removeDuplicates();
    return names;
}

} // namespace leaseline::prometheus
