// A scheduler's body, as far as its quantiles.

#include "model/metrics/exposition.h"
#include "model/metrics/apimetrics.h"
#include "model/metrics/schedulerindex.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    using namespace leaseline::metrics;
    if (const auto condensed = condenseApiMetrics({data, size}))
        ApiIndex(condensed->layout).listLatency.merged(condensed->values);
    const auto scrape = ExpositionParser([](std::string_view) { return true; }).parse({data, size});
    if (!scrape)
        return 0;
    const SchedulerIndex index(scrape->layout);
    index.pending.sums(scrape->values);
    const auto quantile = index.attemptLatency.merged(scrape->values).quantile(0.99);
    if (scrape->layout->size() != scrape->values.size() || (quantile && !std::isfinite(quantile->value)))
        std::abort();
    return 0;
}
