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
                                   : Suspicion{symptom.since.value_or(symptom.firstSeen.value_or(symptom.evidence))});
    }
    for (const auto& [key, gone] : before) {
        if (gone.finding && m_findings[*gone.finding].span.isOpen())
            m_findings.edit(*gone.finding).span.to = m_timeline.end;
    }
    for (const auto& [id, symptom] : symptoms) {
        auto& suspicion = m_suspicions.at({id, symptom.target, symptom.since});
        if (suspicion.finding || symptom.evidence - suspicion.since >= symptom.patience)
            confirm(suspicion, id, symptom);
    }
}

void FindingTracker::withdraw(Source source, Instant since)
{
    if (source != Source::Leases && source != Source::Pods && source != Source::Nodes)
        return;
    const Need need = source == Source::Leases ? Need::Leases : source == Source::Pods ? Need::Backlog : Need::Nodes;
    auto& findings = m_findings;
    for (size_t index = findings.size(); index-- > 0 && findings[index].raised > since;) {
        const auto* finder =
            std::ranges::find_if(finders, [&](const Finder& each) { return findings[index].id == each.id; });
        // One that was over before the watch fell behind was only reported late.
        if (!finder->needs.testFlag(need) || findings[index].span.to <= since)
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
        // One that goes on where the last left off is the same finding.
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
    finding.title = symptom.title;
    finding.message = symptom.message;
    finding.nextStep = symptom.nextStep;
    finding.subjects = symptom.subjects;
}

std::vector<Finding> findingsIn(const Timeline& timeline, Span range)
{
    std::vector<Finding> findings;
    for (const auto& finding : timeline.findings) {
        if (!finding.span.touches(range))
            continue;
        findings.push_back(finding);
        if (finding.id == u"cold-standby")
            findings.back().message += delayPaidBy(timeline, finding);
    }
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.span.from; });
    return findings;
}

} // namespace leaseline::analysis
