#include "model/catalog/metricrequest.h"

#include "model/base/text.h"
#include "model/catalog/components.h"

#include <QRegularExpression>

#include <array>
#include <numeric>

namespace leaseline {

namespace {

constexpr std::array<std::string_view, 5> declaredTypeNames{"untyped", "gauge", "counter", "histogram", "summary"};

/// How many characters must be added, removed or changed.
qsizetype editDistance(QStringView from, QStringView to)
{
    std::vector<qsizetype> row(size_t(to.size()) + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar character : from) {
        qsizetype diagonal = row[0]++;
        for (size_t column = 1; column < row.size(); ++column) {
            const qsizetype changed = diagonal + (character == to[qsizetype(column) - 1] ? 0 : 1);
            diagonal = std::exchange(row[column], std::min({changed, row[column] + 1, row[column - 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

Result<MetricRequest> MetricRequest::from(const QString& text)
{
    QStringList ids;
    for (const auto& component : catalog::components())
        ids << component.id;
    const auto componentId = text.section(':', 0, 0);
    const auto name = text.section(':', 1);
    if (componentId.isEmpty() || name.isEmpty())
        return Error{"it must be COMPONENT:NAME, such as etcd:etcd_server_slow_apply_total. The components are "
                     + ids.join(", ") + '.'};
    const auto* component = catalog::findComponent(componentId);
    if (component == nullptr)
        return Error{
            QString("there is no component \"%1\". Give one of %2.").arg(plainLine(componentId, 60), ids.join(", "))};
    static const QRegularExpression form(QRegularExpression::anchoredPattern("[a-zA-Z_:][a-zA-Z0-9_:]{0,199}"));
    if (!form.match(name).hasMatch())
        return Error{"a metric's name has only letters, digits, _ and :, at most 200, and starts with no digit. Give "
                     "one name to each flag, without labels or patterns."};
    return MetricRequest{component->source, name};
}

QString MetricRequest::id() const
{
    return nameOf(source) + ':' + name;
}

DeclaredType declaredTypeNamed(std::string_view word)
{
    const auto* found = std::ranges::find(declaredTypeNames, word);
    return found != declaredTypeNames.end() ? DeclaredType(found - declaredTypeNames.begin()) : DeclaredType::Untyped;
}

QString nameOf(DeclaredType type)
{
    return QString::fromLatin1(QByteArrayView(declaredTypeNames.at(size_t(type))));
}

bool MetricFamily::isCalled(std::string_view text) const
{
    if (!text.starts_with(metrics::viewOf(name)))
        return false;
    const auto suffix = text.substr(size_t(name.size()));
    return suffix.empty() || (hasSuffixes() && (suffix == "_sum" || suffix == "_count"))
           || (type == DeclaredType::Histogram && suffix == "_bucket");
}

std::vector<QByteArray> MetricFamily::recordedNames() const
{
    if (type == DeclaredType::Histogram)
        return {name + "_bucket", name + "_sum", name + "_count"};
    if (type == DeclaredType::Summary)
        return {name + "_sum", name + "_count"};
    return {name};
}

QStringList namesNearest(const QString& name, QStringList candidates)
{
    constexpr qsizetype shown = 3;
    constexpr qsizetype longestName = 200;
    candidates.removeDuplicates();
    const auto wanted = name.toLower();
    std::vector<std::pair<double, QString>> ranked;
    for (const auto& candidate : std::as_const(candidates)) {
        if (candidate.size() > longestName)
            continue;
        const auto distance = double(editDistance(wanted, candidate.toLower()));
        // A part of a name is as likely a mistake as two wrong letters.
        ranked.emplace_back(candidate.contains(wanted, Qt::CaseInsensitive) ? std::min(distance, 2 + distance / 1000)
                                                                            : distance,
                            candidate);
    }
    std::ranges::sort(ranked);
    QStringList nearest;
    for (qsizetype index = 0; index < std::min(shown, qsizetype(ranked.size())); ++index)
        nearest << ranked[size_t(index)].second;
    return nearest;
}

} // namespace leaseline
