#include "model/timeline/families.h"

namespace leaseline {

void Family::interrupt()
{
    for (auto& [name, each] : series)
        each.interrupt();
}

void Family::cutAfter(Instant time)
{
    for (auto& [name, each] : series)
        each.cutAfter(time);
    while (!lulls.empty() && lulls.back().span.from >= time)
        lulls.pop_back();
    if (!lulls.empty() && lulls.back().span.to > time)
        lulls.editLast().span.to = time;
}

void Family::addLull(const Lull& lull)
{
    if (!lulls.empty() && lulls.back().span.to >= lull.span.from && lulls.back().reason == lull.reason
        && lulls.back().nodes == lull.nodes)
        lulls.editLast().span.to = lull.span.to;
    else
        lulls.push_back(lull);
}

QString lineOfProcess(const QString& line, int process)
{
    return process == 0 ? line : line + QString(" #%1").arg(process + 1);
}

Family& FamilyWriter::operator[](MetricId id)
{
    const auto found = m_families.find(id);
    return found != m_families.end() ? found->second : (*this)[catalog::metricOf(id)];
}

Family& FamilyWriter::operator[](const catalog::Metric& row)
{
    if (row.source != m_source)
        qFatal("The family %s is another source's", qPrintable(row.id.toString()));
    auto& family = m_families[row.id];
    family.source = m_source;
    return family;
}

void FamilyWriter::breakWatchedLines(Instant since)
{
    for (const auto& row : catalog::allMetrics()) {
        if (row.source != m_source || row.isScraped() || row.hasOwnGaps)
            continue;
        if (catalog::infoOf(m_source)->kind == catalog::SourceInfo::Kind::Watch)
            (*this)[row.id].cutAfter(since);
        else
            (*this)[row.id].interrupt();
    }
}

void FamilyWriter::interruptAll()
{
    for (auto& [id, family] : m_families) {
        if (family.source == m_source)
            family.interrupt();
    }
}

} // namespace leaseline
