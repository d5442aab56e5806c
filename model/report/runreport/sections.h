#pragma once

#include "model/report/comparison/comparison.h"
#include "model/report/status/happenings.h"

namespace leaseline::report {

/// What the sections of a report are written from, and into.
struct Draft {
    const analysis::Summary& summary;
    const Timeline& timeline;
    const Happenings& happenings;
    std::vector<Document::Block>& blocks;

    template <typename... Blocks>
    void add(Blocks... more) const
    {
        (blocks.emplace_back(std::move(more)), ...);
    }
};

// The first page.
void addVerdicts(const Draft& draft, const std::vector<Verdict>& verdicts);
void addLimits(const Draft& draft);
void addBreakages(const Draft& draft);

// The evidence.
void addPhases(const Draft& draft);
void addIncidents(const Draft& draft);
void addFindingsAndMarks(const Draft& draft);
void addBaseline(const Draft& draft, const Comparison& comparison);
void addComponents(const Draft& draft);
void addUnseen(const Draft& draft);

} // namespace leaseline::report
