#include "model/analysis/findings/findingtracker.h"

namespace leaseline::analysis {

void FindingTracker::look()
{
    auto before = std::exchange(m_suspicions, {});
    std::vector<std::pair<QString, Symptom>> symptoms;
    for (const auto& [id, find, needs] : finders) {
        for (auto& symptom : find(m_timeline))
            symptoms.emplace_back(id, std::move(symptom));
    }
    for (const auto& [id, symptom] : symptoms) {
        const Key key{id, symptom.target, symptom.since};
        const auto known = before.extract(key);
        m_suspicions.emplace(key,
                             known ? known.mapped()
                                   : Suspicion{symptom.since.value_or(symptom.firstSeen.value_or(symptom.evidenceAt))});
    }
    for (const auto& [key, gone] : before) {
        if (gone.finding && m_findings[*gone.finding].span.isOpen())
            m_findings.edit(*gone.finding).span.to = m_timeline.end;
    }
    for (const auto& [id, symptom] : symptoms) {
        auto& suspicion = m_suspicions.at({id, symptom.target, symptom.since});
        if (suspicion.finding || symptom.evidenceAt - suspicion.since >= symptom.mustLast)
            confirm(suspicion, id, symptom);
    }
}

void FindingTracker::withdraw(Source source, Instant since)
{
    const auto* info = catalog::infoOf(source);
    const auto* needed = std::ranges::find(neededSources, source, &NeededSource::source);
    if (info == nullptr || info->kind != catalog::SourceInfo::Kind::Watch || needed == neededSources.end())
        return;
    auto& findings = m_findings;
    for (size_t index = findings.size(); index-- > 0 && findings[index].raised > since;) {
        const auto* finder =
            std::ranges::find_if(finders, [&](const Finder& each) { return findings[index].id == each.id; });
        // A finding that had ended before the gap began rests on good data, even if it was raised later.
        if (!finder->needs.testAnyFlags(needed->needs) || findings[index].span.to <= since)
            continue;
        findings.removeAt(index);
        std::erase_if(m_suspicions, [&](const auto& each) { return each.second.finding == index; });
        for (auto& [key, suspicion] : m_suspicions) {
            if (suspicion.finding > index)
                --*suspicion.finding;
        }
    }
}

void FindingTracker::confirm(Suspicion& suspicion, const QString& id, const Symptom& symptom)
{
    auto& findings = m_findings;
    if (!suspicion.finding) {
        // A symptom that starts where the last such finding ended continues that finding.
        const auto last = std::find_if(findings.rbegin(), findings.rend(), [&](const Finding& each) {
            return each.id == id && each.target == symptom.target;
        });
        if (last != findings.rend() && last->span.to >= suspicion.since - 1s) {
            suspicion.finding = size_t(findings.rend() - last - 1);
        } else {
            suspicion.finding = findings.size();
            findings.push_back(
                {.id = id, .target = symptom.target, .span = {suspicion.since}, .raised = m_timeline.end});
        }
    }
    auto& finding = findings.edit(*suspicion.finding);
    finding.span.to = symptom.until;
    finding.evidence = symptom.evidence;
    finding.subjects = symptom.subjects;
}

std::vector<Finding> findingsIn(const Timeline& timeline, Span range)
{
    std::vector<Finding> findings;
    std::ranges::copy_if(timeline.findings, std::back_inserter(findings),
                         [&](const Finding& finding) { return finding.span.touches(range); });
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.span.from; });
    return findings;
}

} // namespace leaseline::analysis
