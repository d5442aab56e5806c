// A chunk of a recording, through the analysis to the summary.

#include "model/analysis/fold/analyzer.h"
#include "model/recording/chunk.h"
#include "model/report/formats/summaryjson.h"
#include "model/report/formats/summarytext.h"
#include "model/report/status/events.h"
#include "model/report/status/sources.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    using namespace leaseline;
    const auto observations = recording::ChunkDecoder().decode({data, qsizetype(size)});
    if (!observations)
        return 0;
    analysis::Analyzer analyzer;
    for (const auto& observation : *observations)
        analyzer.add(observation);
    const auto& timeline = analyzer.timeline();
    const auto summary = analysis::summarize(timeline, timeline.whole());
    report::toJson(summary, timeline);
    report::toText(summary, timeline);
    report::eventsIn(timeline, timeline.end);
    report::sourcesOf(timeline);
    return 0;
}
