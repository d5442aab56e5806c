#include "model/metrics/seriesindex.h"

#include "model/base/text.h"
#include "model/metrics/expositionreader.h"

#include <QHash>

#include <cmath>

namespace leaseline::metrics {

namespace {

/// A label from a cluster can have any number of values. A controller-manager has about 80 queues.
constexpr size_t groupsLimit = 128;

struct Matches {
    bool isPresent = false;
    std::map<QString, std::vector<size_t>> groups;

    std::vector<size_t>& groupNamed(const QString& name)
    {
        return groups[groups.size() < groupsLimit || groups.contains(name) ? name : QStringLiteral("others")];
    }
};

Matches match(const Layout& layout, const SeriesQuery& query)
{
    Matches matches;
    for (auto name = query.names.begin(); name != query.names.end() && !matches.isPresent; ++name) {
        const QByteArray seriesName = QByteArrayView(*name).toByteArray() + query.suffix;
        // Making a label's value safe to show is slow, and thousands of series may share one value.
        QHash<QByteArray, std::vector<size_t>*> groupOfValue;
        for (size_t position = 0; position < layout.size(); ++position) {
            const auto& key = layout[position];
            if (key.name != seriesName)
                continue;
            matches.isPresent = true;
            if (query.wanted != nullptr && !query.wanted(key))
                continue;
            const auto value = key.label(query.label);
            auto& group = groupOfValue[value];
            if (group == nullptr)
                group = &matches.groupNamed(plainLine(QString::fromUtf8(value), query.longestValue));
            group->push_back(position);
        }
    }
    return matches;
}

SeriesKey withoutBound(SeriesKey key)
{
    std::erase_if(key.labels, [](const Label& label) { return label.name == "le"; });
    return key;
}

bool differOnlyInBound(const SeriesKey& one, const SeriesKey& other)
{
    return std::ranges::equal(one.labels, other.labels, [](const Label& left, const Label& right) {
        return left.name == right.name && (left.value == right.value || left.name == "le");
    });
}

std::optional<double> totalOf(const std::vector<size_t>& positions, Values values)
{
    double total = 0;
    for (const size_t position : positions)
        total += values[position];
    return std::isfinite(total) ? std::optional(total) : std::nullopt;
}

} // namespace

SeriesIndex::SeriesIndex(const Layout& layout, const SeriesQuery& query)
    : m_groups(match(layout, query).groups)
{
}

NamedValues SeriesIndex::sums(Values values) const
{
    NamedValues all;
    all.reserve(m_groups.size());
    for (const auto& [group, positions] : m_groups) {
        if (const auto total = totalOf(positions, values))
            all.emplace_back(group, *total);
    }
    return all;
}

std::optional<double> SeriesIndex::sum(Values values, const QString& group) const
{
    const auto found = m_groups.find(group);
    return found != m_groups.end() ? totalOf(found->second, values) : std::nullopt;
}

BucketIndex::BucketIndex(const Layout& layout, const SeriesQuery& query)
{
    const auto matches = match(layout, query);
    m_isPresent = matches.isPresent;
    for (const auto& [group, positions] : matches.groups) {
        std::map<SeriesKey, Buckets> byLabels;
        Buckets* current = nullptr;
        for (const size_t position : positions) {
            const auto& key = layout[position];
            const auto bound = parseNumber(viewOf(key.label("le")));
            if (!bound || std::isnan(*bound))
                continue;
            // The buckets of one histogram usually follow each other.
            if (current == nullptr || !differOnlyInBound(key, layout[current->back().second]))
                current = &byLabels[withoutBound(key)];
            current->emplace_back(*bound, position);
        }
        m_groupNames << group;
        for (auto& [labels, buckets] : byLabels) {
            std::ranges::sort(buckets);
            m_groups[group].push_back(std::move(buckets));
        }
    }
}

double BucketIndex::count(Values values, const QString& group) const
{
    const auto found = m_groups.find(group);
    if (found == m_groups.end())
        return 0;
    double total = 0;
    for (const auto& buckets : found->second) {
        if (buckets.size() < 2 || !std::isinf(buckets.back().first) || values[buckets.back().second] == 0)
            continue;
        // Buckets are read one by one, so the last may be a little behind the others.
        double highest = 0;
        for (const auto& [upperBound, position] : buckets)
            highest = std::isfinite(values[position]) ? std::max(highest, values[position]) : highest;
        total += highest;
    }
    return total;
}

Histogram BucketIndex::histogram(Values values, const QString& group) const
{
    Histogram all;
    const auto found = m_groups.find(group);
    if (found == m_groups.end())
        return all;
    std::vector<Histogram::CumulativeBucket> cumulative;
    for (const auto& buckets : found->second) {
        if (values[buckets.back().second] == 0)
            continue;
        cumulative.clear();
        cumulative.reserve(buckets.size());
        for (const auto& [upperBound, position] : buckets)
            cumulative.push_back({upperBound, values[position]});
        all.isEmpty() ? all = Histogram::fromCumulative(cumulative) : all += Histogram::fromCumulative(cumulative);
    }
    return all;
}

QStringList valuesOfLabel(const Layout& layout, QByteArrayView label)
{
    QStringList values;
    for (const auto& key : layout) {
        if (const auto value = key.label(label); !value.isEmpty())
            values << plainLine(QString::fromUtf8(value));
    }
    values.removeDuplicates();
    return values;
}

} // namespace leaseline::metrics
