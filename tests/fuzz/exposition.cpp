// A body as each component's, as far as its quantiles.

#include "model/catalog/recordedseries.h"
#include "model/catalog/scrapeindex.h"

#include <cmath>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size)
{
    using namespace leaseline::catalog;
    for (const auto& each : components()) {
        auto parser = RecordedSeries::of(each.source).parser();
        const auto scrape = parser.parse({data, size});
        if (!scrape)
            continue;
        // The same body in pieces must give the same series.
        parser.begin();
        const size_t pieceBytes = 1 + size % 61;
        for (size_t offset = 0; offset < size; offset += pieceBytes) {
            if (parser.feed(std::string_view(data, size).substr(offset, pieceBytes)))
                std::abort();
        }
        const auto again = parser.finish();
        if (!again || !*again || (*again)->layout != scrape->layout || scrape->layout->size() != scrape->values.size())
            std::abort();
        const ScrapeIndex index(each, scrape->layout);
        for (const auto* row : scrapedMetricsOf(each.source)) {
            index.sums(row->id, scrape->values);
            for (const auto& group : index.bucketsOf(row->id).groups()) {
                const auto quantile = index.histogram(row->id, scrape->values, group).quantile(0.99);
                if (quantile && !std::isfinite(quantile->value))
                    std::abort();
            }
        }
    }
    return 0;
}
